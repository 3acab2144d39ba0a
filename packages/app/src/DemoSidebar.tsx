import {
  Sidebar,
  SidebarDivider,
  SidebarGroup,
  SidebarItem,
  SidebarSpace,
  SidebarSpacer,
} from '@backstage/core-components';
import { identityApiRef, useApi } from '@backstage/core-plugin-api';
import type { NavContentComponentProps } from '@backstage/plugin-app-react';
import SignOutIcon from '@material-ui/icons/ExitToApp';
import MenuIcon from '@material-ui/icons/Menu';
import PersonIcon from '@material-ui/icons/Person';
import { recallUser } from './signIn/demoUsers';

export function DemoSidebar({ navItems }: NavContentComponentProps) {
  const identityApi = useApi(identityApiRef);
  const user = recallUser();
  const pages = navItems.withComponent(({ icon, href, title }) => (
    <SidebarItem icon={() => icon} to={href} text={title} />
  ));

  return (
    <Sidebar>
      <SidebarSpacer />
      <SidebarGroup label="Menu" icon={<MenuIcon />}>
        {pages.take('page:catalog')}
        <SidebarSpace />
        <SidebarDivider />
        {user && (
          <SidebarItem
            icon={PersonIcon}
            to={`/catalog/default/user/${user}`}
            text={user}
          />
        )}
        {pages.take('page:user-settings')}
        <SidebarItem
          icon={SignOutIcon}
          text="Switch user"
          onClick={() => identityApi.signOut()}
        />
      </SidebarGroup>
    </Sidebar>
  );
}
