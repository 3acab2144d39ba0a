import { fixtureApi, refuse } from '../src/__fixtures__/api';
import { lostHotfix, releasing } from '../src/__fixtures__/changes';
import { deployedByArgo, notObeyed } from '../src/__fixtures__/deployed';
import { everyKind } from '../src/__fixtures__/exceptions';
import { incident, incidentJournal } from '../src/__fixtures__/history';
import { terraformOnly, withAdvisory } from '../src/__fixtures__/reported';
import { journal, statuses } from '../src/__fixtures__/statuses';
import {
  healing,
  notEnforced,
  readOnly,
  stopped,
  writesJournal,
} from '../src/__fixtures__/writes';
import type { DriftApi } from '../src/api/DriftApi';

function answering(getEntityStatus: DriftApi['getEntityStatus']): DriftApi {
  return { ...fixtureApi(statuses.synced), getEntityStatus };
}

function lostAfterASecond(): DriftApi {
  const lostAt = Date.now() + 1000;
  return answering(async () =>
    Date.now() < lostAt
      ? statuses.synced
      : refuse(503, 'The database is not available.'),
  );
}

/** For each state, the backend that brings it about. */
export const stories: Record<string, () => DriftApi> = {
  ...Object.fromEntries(
    Object.entries(statuses).map(([name, status]) => [
      name,
      () => fixtureApi(status, name === 'excepted' ? journal : []),
    ]),
  ),
  incident: () => fixtureApi(incident, incidentJournal),
  lostHotfix: () => fixtureApi(lostHotfix),
  releasing: () => fixtureApi(releasing),
  everyKind: () => fixtureApi(everyKind),
  deployedByArgo: () => fixtureApi(deployedByArgo),
  notObeyed: () => fixtureApi(notObeyed),
  notEnforced: () => fixtureApi(notEnforced),
  healing: () => fixtureApi(healing, writesJournal),
  readOnly: () => fixtureApi(readOnly),
  writesStopped: () =>
    fixtureApi({ ...healing, writesStopped: stopped }, writesJournal),
  terraformOnly: () => fixtureApi(terraformOnly),
  withAdvisory: () => fixtureApi(withAdvisory),
  loading: () => answering(() => new Promise(() => {})),
  forbidden: () =>
    answering(() => refuse(403, 'The permission policy denies it.')),
  failed: () => answering(() => refuse(503, 'The database is not available.')),
  backendLostAtNextPoll: lostAfterASecond,
};

/** The backend of the overview, the inbox and the journal. */
export const pageStory = fixtureApi(everyKind, [
  ...incidentJournal,
  ...journal,
]);
