import { mockServices } from '@backstage/backend-test-utils';
import {
  onEachDatabase,
  openDatabase,
} from '../database/__testUtils__/databases';
import { writeListing } from '../database/entities';
import { appendToJournal } from '../database/journal';
import { Fleet } from '../fleet/Fleet';
import { redact } from '../journal/redaction';
import { readSettings } from '../settings';
import { Dispatcher } from './Dispatcher';
import { dropOldDeliveries, sendDue } from './sendDue';
import { readTiming } from './timing';

jest.setTimeout(60_000);

const WEB = 'component:default/web';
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
    await writeListing(knex, WEB, { owners: ['group:default/storefront'] });
  });
  afterAll(() => knex.destroy());
  beforeEach(() => {
    sent = { notification: [], event: [] };
    taken = [];
  });

  const record = (type, comment?) =>
    database.change(WEB, change =>
      appendToJournal(change, { type, comment, findings: [] }),
    );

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
    const descriptions = sent.notification.map(
      ({ payload }) => payload.description,
    );
    expect(descriptions.sort()).toEqual(['First', 'Second']);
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
    ['whole', 'The key is <p4ss>-canary-of-the-database now'],
    ['cut short', `${'.'.repeat(484)}<p4ss>-canary-of-the-database`],
  ])(
    'sends no text that was redacted while it waited, %s',
    async (_, comment) => {
      for (const text of ['Harmless', comment])
        await record('heal.stopped', text);
      await dispatch();
      const redactOnce = async () => {
        if (sent.notification.length) return;
        await database.change(WEB, change =>
          redact(change, {
            value: '<p4ss>-canary-of-the-database',
            reason: 'It leaked',
            actor: 'user:default/platform-admin',
          }),
        );
      };
      await round({ beforeSending: redactOnce });
      expect(
        sent.notification.map(({ payload }) => payload.description),
      ).toEqual(['Harmless', '(redacted)']);
      expect(sent.event).toHaveLength(4);
      expect(JSON.stringify(sent.event)).not.toContain('canary');
      // Sends the redaction's own entry, which the next test does not expect.
      await round();
    },
  );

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
