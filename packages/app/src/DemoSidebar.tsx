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
import { NotificationsSidebarItem } from '@backstage/plugin-notifications';
import ApprovalsIcon from '@material-ui/icons/AssignmentTurnedIn';
import DriftIcon from '@material-ui/icons/CompareArrows';
import ChangesIcon from '@material-ui/icons/Edit';
import SignOutIcon from '@material-ui/icons/ExitToApp';
import JournalIcon from '@material-ui/icons/History';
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
        <SidebarItem icon={DriftIcon} to="/drift" end text="Drift" />
        <SidebarItem
          icon={ApprovalsIcon}
          to="/drift/approvals"
          text="Approvals"
        />
        <SidebarItem icon={ChangesIcon} to="/drift/changes" text="Changes" />
        <SidebarItem icon={JournalIcon} to="/drift/journal" text="Journal" />
        <NotificationsSidebarItem />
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
