export const DEMO_USERS = [
  {
    name: 'developer',
    role: 'In the team that owns web and worker. Start here.',
  },
  {
    name: 'team-lead',
    role: 'In the same team, so can approve the developer’s requests.',
  },
  {
    name: 'outsider',
    role: 'In another team. Can look at web and worker, but not decide.',
  },
  { name: 'platform-admin', role: 'The Drift admin. Can decide for any team.' },
];

// Session storage is per tab, so two tabs can be two users.
const STORAGE_KEY = 'drift-demo-user';

export function recallUser(): string | undefined {
  const stored = sessionStorage.getItem(STORAGE_KEY);
  return DEMO_USERS.find(({ name }) => name === stored)?.name;
}

export function rememberUser(name: string) {
  sessionStorage.setItem(STORAGE_KEY, name);
}

export function forgetUser() {
  sessionStorage.removeItem(STORAGE_KEY);
}
