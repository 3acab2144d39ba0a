import { ProxiedSignInPage } from '@backstage/core-components';
import type { IdentityApi } from '@backstage/core-plugin-api';
import type { SignInPageProps } from '@backstage/plugin-app-react';
import { useCallback, useState } from 'react';
import { forgetUser, recallUser, rememberUser } from './demoUsers';
import { UserPicker } from './UserPicker';

/** Signs in as anyone, without a password. Only the demo's backend accepts it. */
export function DemoSignInPage({ onSignInSuccess }: SignInPageProps) {
  const [attempt, setAttempt] = useState({ user: recallUser(), number: 0 });
  const pick = useCallback(
    (user: string) =>
      setAttempt(({ number }) => ({ user, number: number + 1 })),
    [],
  );
  const PickAgain = useCallback(
    ({ error }: { error?: Error }) => (
      <UserPicker error={error} onPick={pick} />
    ),
    [pick],
  );

  const { user } = attempt;
  if (!user) return <UserPicker onPick={pick} />;

  return (
    <ProxiedSignInPage
      // It signs in once, when it mounts.
      key={attempt.number}
      provider="demo"
      headers={{ 'x-demo-user': user }}
      ErrorComponent={PickAgain}
      onSignInSuccess={identity => {
        rememberUser(user);
        onSignInSuccess(forgettingOnSignOut(identity));
      }}
    />
  );
}

function forgettingOnSignOut(identity: IdentityApi): IdentityApi {
  return {
    getProfileInfo: () => identity.getProfileInfo(),
    getBackstageIdentity: () => identity.getBackstageIdentity(),
    getCredentials: () => identity.getCredentials(),
    signOut: () => {
      forgetUser();
      return identity.signOut();
    },
  };
}
