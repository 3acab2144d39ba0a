import { mockServices } from '@backstage/backend-test-utils';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { HOUR_MS, inMs } from '../../__testUtils__/requests';
import {
  onEachDatabase,
  openDatabase,
} from '../../database/__testUtils__/databases';
import { enqueue } from '../../database/deliveries';
import { writeListing } from '../../database/entities';
import { writeException } from '../../database/exceptions';
import { readFindings } from '../../database/findings';
import { appendToJournal } from '../../database/journal';
import { readRedactionMark } from '../../database/redactDeliveries';
import { setActiveTargets } from '../../database/targets';
import { OVERVIEW_PAGE } from '../../model/notifications/text';
import { readSettings } from '../../model/settings';
import { Fleet } from '../../services/Fleet';
import { recordOutcome } from '../../watch/recording/recordOutcome';
import { redact } from '../journal/redaction';
import { deliveriesOf } from './deliveries';
import { Dispatcher } from './Dispatcher';
import { remindOfExpiry } from './remindOfExpiry';
import { dropOldDeliveries, sendDue } from './sendDue';
import { readTiming } from './timing';

jest.setTimeout(60_000);

const WEB = 'component:default/web';
const SHOP = 'component:default/shop';
const config = mockServices.rootConfig();
const settings = readSettings(config);

onEachDatabase(connect => {
  let knex;
  let database;
  let sent;
  let taken;
  const logger = mockServices.logger.mock();

  beforeAll(async () => {
    knex = connect();
    database = await openDatabase(knex);
    for (const entityRef of [WEB, SHOP])
      await writeListing(knex, entityRef, {
        owners: ['group:default/storefront'],
      });
  });
  afterAll(() => knex.destroy());
  beforeEach(() => {
    sent = { notification: [], event: [] };
    taken = [];
  });

  const record = (type, comment?, entityRef = WEB) =>
    database.change(entityRef, change =>
      appendToJournal(change, { type, comment, findings: [] }),
    );

  const writePause = (change, terms) =>
    writeException(change, {
      id: randomUUID(),
      kind: 'pause',
      entityRef: WEB,
      requestedBy: 'user:default/developer',
      requestedAt: change.now,
      expiresAt: inMs(HOUR_MS),
      places: [{ target: 'production' }],
      approvals: [],
      findings: [],
      ...terms,
    });

  const redactText = value =>
    redact(database, {
      value,
      reason: 'It leaked',
      actor: 'user:default/platform-admin',
    });
  /** A redaction whose last transaction stays open for a while, from when `searched` resolves. */
  function redactSlowly(value) {
    const searched = Promise.withResolvers();
    const change = database.change.bind(database);
    const spy = jest
      .spyOn(database, 'change')
      .mockImplementation((entityRef, work) =>
        change(entityRef, async open => {
          const before = await readRedactionMark(open.tx);
          await work(open);
          if ((await readRedactionMark(open.tx)) === before) return;
          searched.resolve();
          await sleep(300);
        }),
      );
    const ended = redactText(value).finally(() => spy.mockRestore());
    return { searched: searched.promise, ended };
  }
  const descriptions = () =>
    sent.notification.map(({ payload }) => payload.description);

  const dispatch = () =>
    new Dispatcher(
      { database, settings, fleet: new Fleet(database, settings) },
      readTiming(config),
      { isAudited: () => false, onTaken: ({ id }) => taken.push(id) },
    ).run();

  /** One round of a process that has just started. */
  async function round({
    isDown = false,
    beforeSending = async () => {},
  } = {}) {
    await dispatch();
    const send = channel =>
      sendDue(
        { knex, logger },
        channel,
        async content => {
          if (isDown && channel === 'notification') throw new Error('Down');
          await beforeSending();
          sent[channel].push(content);
        },
        new AbortController().signal,
      );
    await send('notification');
    await send('event');
  }

  it('sends each message once, with several processes and after a restart', async () => {
    const ids = [];
    for (const comment of ['First', 'Second'])
      ids.push(await record('heal.stopped', comment));
    await Promise.all([round(), round(), round()]);
    await round();
    expect(descriptions().sort()).toEqual(['First', 'Second']);
    expect(sent.notification[0]).toMatchObject({
      recipients: { entityRef: ['group:default/storefront'] },
      payload: {
        title: 'Self-heal has stopped for web',
        severity: 'high',
        scope: expect.stringMatching(/^heal.stopped:\d+$/),
      },
    });
    expect(sent.event).toHaveLength(4);
    expect(taken).toEqual(ids);
  });

  it.each(['write.reverted', 'not.invented.yet'])(
    'publishes %s as an event only',
    async type => {
      await record(type);
      await round();
      expect(sent).toMatchObject({
        notification: [],
        event: [{ topic: 'drift.journal', eventPayload: { type } }],
      });
    },
  );

  it.each([
    ['whole', 'The key is ', '<p4ss>-canary-of-the-cache'],
    ['cut short', '.'.repeat(484), '<p4ss>-canary-of-the-database'],
  ])(
    'sends no text that was redacted while it waited, %s',
    async (_, start, leak) => {
      for (const text of ['Harmless', `${start}${leak} now`])
        await record('heal.stopped', text);
      await dispatch();
      const redactOnce = async () => {
        if (sent.notification.length) return;
        await redactText(leak);
      };
      await round({ beforeSending: redactOnce });
      expect(descriptions()).toEqual(['Harmless', '(redacted)']);
      expect(sent.event).toHaveLength(4);
      expect(JSON.stringify(sent.event)).not.toContain('canary');
      // Sends the redaction's own entry, which the next test does not expect.
      await round();
    },
  );

  it.each([
    ['has ended', 'ended'],
    ['is still open', 'searched'],
  ])(
    'queues no text that it read just before a redaction, which %s',
    async (_, moment) => {
      await record('heal.stopped', `The key is ${moment}-canary`);
      const transaction = database.transaction.bind(database);
      let redacting;
      const spy = jest
        .spyOn(database, 'transaction')
        .mockImplementationOnce(async work => {
          redacting = redactSlowly(`${moment}-canary`);
          await redacting[moment];
          return transaction(work);
        });
      await dispatch();
      spy.mockRestore();
      await redacting.ended;
      await round();
      expect(descriptions()).toEqual(['The key is (redacted)']);
      expect(JSON.stringify(sent)).not.toContain('canary');
    },
  );

  it('reminds of an expiry without the text that an open redaction removes', async () => {
    await database.change(WEB, change =>
      writePause(change, {
        state: 'approved',
        reason: 'The key is expiring-canary',
        requestedAt: inMs(-2 * HOUR_MS),
      }),
    );
    const redacting = redactSlowly('expiring-canary');
    await redacting.searched;
    await database.transaction(tx =>
      remindOfExpiry(tx, { settings }, 2 * HOUR_MS),
    );
    await redacting.ended;
    await round();
    expect(descriptions()).toEqual([
      expect.stringMatching(/: The key is \(redacted\)$/),
    ]);
  });

  it('warns the owners and the author, once, of an end after which a deployer undoes a value', async () => {
    const entityRef = 'component:default/held';
    const resource = { apiVersion: 'v1', kind: 'ConfigMap', name: 'held' };
    const difference = {
      type: 'changed',
      cause: 'live-edit',
      resource,
      path: ['data'],
      field: 'data',
    };
    await writeListing(knex, entityRef, { owners: ['group:default/billing'] });
    await database.change(entityRef, async change => {
      await setActiveTargets(change, [{ name: 'production', description: {} }]);
      await recordOutcome(change, 'production', {
        result: { keptBy: 'Argo CD', ignored: [] },
        findings: [
          { id: 'held', target: 'production', liveHash: 'a', difference },
        ],
      });
      await writePause(change, {
        entityRef,
        state: 'approved',
        target: 'production',
        reason: 'Incident',
        requestedAt: inMs(-2 * HOUR_MS),
      });
    });
    const { entry_id } = await knex('findings').where({ id: 'held' }).first();
    await knex('attributions').insert({
      entry_id,
      actor: '{"userRef":"user:default/on-call"}',
    });
    await knex('outbox').delete();
    for (let turn = 0; turn < 2; turn++)
      await database.transaction(tx =>
        remindOfExpiry(tx, { settings }, 2 * HOUR_MS),
      );
    await round();
    expect(sent.notification).toMatchObject([
      {
        recipients: {
          entityRef: [
            'user:default/developer',
            'group:default/billing',
            'user:default/on-call',
          ],
        },
        payload: {
          severity: 'high',
          description:
            'Argo CD will undo what is not in Git:\ndata of ConfigMap held.',
        },
      },
    ]);
  });

  it("takes a redacted text out of a waiting request, which links to the exception's page", async () => {
    const id = randomUUID();
    await database.change(WEB, async change => {
      await writePause(change, {
        id,
        state: 'pending',
        reason: 'The key is requested-canary',
      });
      await appendToJournal(change, {
        type: 'exception.requested',
        exceptionId: id,
        findings: [],
      });
    });
    await dispatch();
    await redactText('requested-canary');
    await round();
    expect(sent.notification).toMatchObject([
      {
        payload: {
          link: `/drift/approvals?exception=${id}`,
          description: '(redacted)',
        },
      },
    ]);
    expect(JSON.stringify(sent)).not.toContain('canary');
  });

  it('neither stores nor publishes a redacted text that a later check brings back', async () => {
    const text = 'returning-canary';
    const target = 'production';
    const difference = {
      type: 'changed',
      cause: 'git-change',
      resource: { apiVersion: 'v1', kind: 'ConfigMap', name: 'web' },
      path: ['data', 'motd'],
      field: 'data.motd',
      default: text,
      detail: `It logs in with ${text}`,
      commit: {
        id: 'a'.repeat(40),
        author: 'developer',
        subject: `Use ${text}`,
      },
    };
    const check = live =>
      database.change(WEB, async change => {
        await setActiveTargets(change, [{ name: target, description: {} }]);
        const finding = { id: 'a'.repeat(24), target, liveHash: live };
        await recordOutcome(change, target, {
          problem: { message: 'Another object cannot be read' },
          findings: [{ ...finding, difference: { ...difference, live } }],
        });
      });
    await check('first');
    await redactText(text);
    await check('second');
    await round();
    expect(sent.event.map(({ eventPayload }) => eventPayload.type)).toEqual([
      'finding.opened',
      'journal.redacted',
      'finding.changed',
    ]);
    expect(JSON.stringify(sent)).not.toContain(text);
    const stored = [await readFindings(knex, [WEB]), await knex('journal')];
    expect(JSON.stringify(stored)).not.toContain(text);
  });

  it('reaches the waiting messages of every entity', async () => {
    await record('heal.stopped', 'The password is postgres');
    await record('heal.stopped', 'It logs in with postgres', SHOP);
    await dispatch();
    await redactText('postgres');
    await round();
    expect(descriptions()).toEqual(['(redacted)', '(redacted)']);
  });

  it('leaves a waiting message about several entities, which only names things', async () => {
    const line = 'mysql: 2 findings.';
    await database.transaction(tx =>
      enqueue(
        tx,
        deliveriesOf({
          key: 'first-scan:several',
          topic: 'first-scan',
          severity: 'normal',
          recipients: ['group:default/billing'],
          title: 'A first check found differences in 2 services',
          lines: [line],
          link: OVERVIEW_PAGE,
          entries: [],
        }),
      ),
    );
    await record('heal.stopped', 'The password is mysql');
    await redactText('mysql');
    await round();
    expect(descriptions()).toEqual([line, 'The password is (redacted)']);
  });

  it('leaves a message as sent if a frozen process wakes to find that its own attempt failed', async () => {
    await record('heal.stopped', 'Taken over');
    await round({ isDown: true });
    const makeDue = () =>
      knex('deliveries')
        .whereNotNull('attempt_at')
        .update({ attempt_at: '2000-01-01T00:00:00.000Z' });
    await makeDue();
    const frozen = async () => {
      await makeDue();
      await round();
      throw new Error('The connection was closed');
    };
    const { signal } = new AbortController();
    await sendDue({ knex, logger }, 'notification', frozen, signal);
    await makeDue();
    await round();
    expect(sent.notification).toMatchObject([
      { payload: { description: 'Taken over' } },
    ]);
  });

  it('retries a message that could not be sent, and says when it gives up', async () => {
    const unsent = () => knex('deliveries').whereNotNull('attempt_at');
    const past = '2000-01-01T00:00:00.000Z';
    await record('heal.stopped', 'Retried');
    await round({ isDown: true });
    await round();
    expect(sent.notification).toEqual([]);
    expect(sent.event).toHaveLength(2);
    await unsent().update({ attempt_at: past });
    await round();
    expect(sent.notification).toMatchObject([
      { payload: { description: 'Retried' } },
    ]);

    await record('heal.stopped', 'Lost');
    await round({ isDown: true });
    await knex('deliveries').update({ keep_until: past });
    await dropOldDeliveries(knex, logger);
    expect(logger.error).toHaveBeenCalledWith(
      expect.stringContaining('Gave up on 1'),
    );
    expect(await knex('deliveries')).toEqual([]);
  });
});
