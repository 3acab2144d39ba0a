export const EXIT_ERROR = 2;

export const EXIT_BY_SYNC = { Synced: 0, OutOfSync: 1, Unknown: EXIT_ERROR };
