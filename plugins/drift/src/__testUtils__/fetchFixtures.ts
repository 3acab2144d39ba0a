import { fixtureApi } from '../__fixtures__/api';
import { statuses } from '../__fixtures__/statuses';

/** Answers the real client's requests with the fixtures. */
export async function fetchFixtures(url) {
  const api = fixtureApi(statuses.drifted);
  const answers = {
    web: api.getEntityStatus,
    responsibilities: api.getResponsibilities,
    objects: api.listObjects,
    changes: api.listChanges,
    journal: api.listJournal,
    exceptions: api.listExceptions,
    counts: api.countExceptions,
    fleet: api.getFleet,
    switch: api.getWriteSwitch,
  };
  const answer = answers[new URL(url).pathname.split('/').at(-1)];
  return Response.json(await answer({ view: 'waiting', limit: 5 }));
}
