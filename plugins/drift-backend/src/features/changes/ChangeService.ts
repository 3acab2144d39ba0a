import type { BackstageCredentials } from '@backstage/backend-plugin-api';
import { InputError } from '@backstage/errors';
import type {
  Change,
  Page,
  Parsed,
  PeriodReport,
} from 'backstage-plugin-drift-common';
import {
  type ChangeFilter,
  readChanges,
  takeOffCard,
} from '../../database/changes';
import type { Database } from '../../database/Database';
import { appendToJournal } from '../../database/journal';
import { type StoredChange, asFinding } from '../../model/changes/change';
import type { JournalReaders } from '../../services/access/JournalReaders';
import type { ChangePresenter } from '../../services/ChangePresenter';
import { DAY_MS, shift } from '../../util/durations';
import { readPages } from '../../util/exporting';
import { readPeriod } from './readPeriod';

type Filters = Parsed<'getPeriodReport', 'query'>;

const DEFAULT_PERIOD_MS = 30 * DAY_MS;
const MOST_CHANGES_IN_A_REPORT = 5000;

export class ChangeService {
  constructor(
    private readonly services: {
      changePresenter: ChangePresenter;
      database: Database;
      journalReaders: JournalReaders;
    },
  ) {}

  async list(
    credentials: BackstageCredentials,
    query: Parsed<'listChanges', 'query'>,
  ): Promise<Page<Change>> {
    const { changePresenter, database } = this.services;
    const filter = await this.filterFor(credentials, query);
    const page = await readChanges(database.knex, filter, query);
    return {
      ...page,
      items: await changePresenter.offer(credentials, page.items),
    };
  }

  /** Refuses at once, or gives the changes to be read as they are sent. */
  async stream(
    credentials: BackstageCredentials,
    filters: Filters,
  ): Promise<AsyncIterable<Change>> {
    return this.readAll(
      credentials,
      await this.filterFor(credentials, filters),
    );
  }

  async report(
    credentials: BackstageCredentials,
    filters: Filters,
  ): Promise<PeriodReport> {
    const now = new Date().toISOString();
    const to = filters.to && filters.to < now ? filters.to : now;
    const period = { from: filters.from ?? shift(to, -DEFAULT_PERIOD_MS), to };
    const filter = await this.filterFor(credentials, { ...filters, ...period });
    const changes: Change[] = [];
    for await (const change of this.readAll(credentials, filter))
      if (changes.push(change) > MOST_CHANGES_IN_A_REPORT)
        throw new InputError(
          `A report holds at most ${MOST_CHANGES_IN_A_REPORT} changes. Narrow it, or use the export.`,
        );
    const { knex } = this.services.database;
    return {
      ...period,
      ...(await readPeriod(knex, { ...filter, ...period })),
      changes,
    };
  }

  async dismiss(edit: StoredChange[], actor: string): Promise<void> {
    const [{ entityRef, target, cluster }] = edit;
    const shown = edit.filter(({ isOnCard }) => isOnCard);
    if (!shown.length) return;
    await this.services.database.change(entityRef, async change => {
      await takeOffCard(
        change,
        shown.map(({ id }) => id),
      );
      await appendToJournal(change, {
        type: 'finding.dismissed',
        actor,
        target,
        cluster,
        findings: shown.map(asFinding),
      });
    });
  }

  private readAll(credentials: BackstageCredentials, filter: ChangeFilter) {
    const { changePresenter, database } = this.services;
    return readPages(async query => {
      const page = await readChanges(database.knex, filter, query);
      return {
        ...page,
        items: await changePresenter.present(credentials, page.items),
      };
    });
  }

  private async filterFor(
    credentials: BackstageCredentials,
    query: Filters,
  ): Promise<ChangeFilter> {
    return {
      ...(await this.services.journalReaders.filterFor(credentials, query)),
      targets: query.environment,
      clusters: query.cluster,
      namespaces: query.namespace,
    };
  }
}
