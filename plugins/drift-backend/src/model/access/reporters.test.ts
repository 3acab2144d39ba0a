import { startPostgres } from 'drift-testbed';
import { component, startPortal } from '../../__testUtils__/portal';
import { databaseConfig } from '../../__testUtils__/requests';

jest.setTimeout(120_000);

const NAMES = ['held', 'forced', 'race', 'advised', 'shop-web', 'other'];
const DRIFT = [{ resource: { kind: 'host', name: 'db-1' } }];

let postgres;
beforeAll(async () => {
  postgres = await startPostgres();
});
afterAll(() => postgres?.stop());

describe.each(['sqlite', 'postgres'])('reported targets on %s', database => {
  let portal;
  beforeAll(async () => {
    const externalAccess = ['ci', 'foreign', 'shop-ci'].map(subject => ({
      type: 'static',
      options: { token: `token-of-${subject}-for-tests`, subject },
    }));
    const { backend } = databaseConfig(database, postgres);
    const subjects = [{ subject: 'shop-ci', entities: ['Shop-*'] }];
    portal = await startPortal(
      {
        backend: { ...backend, auth: { externalAccess } },
        drift: { reports: { subjects } },
      },
      { entities: NAMES.map(name => component(name, {})) },
    );
    for (const name of NAMES) await portal.until(name, { configured: false });
  });
  afterAll(() => portal?.stop());

  const reports = name => `entities/component/default/${name}/reports`;
  const post = (caller, name, body = {}) =>
    portal.call(caller, 'POST', reports(name), {
      system: 'terraform',
      findings: [],
      ...body,
    });
  const remove = (caller, name, query = '') =>
    portal.call(caller, 'DELETE', `${reports(name)}/terraform?${query}`);
  const refusal = pattern => ({
    status: 403,
    body: { error: { message: expect.stringMatching(pattern) } },
  });
  const accepted = { status: 200 };

  it('lets no other token or user overwrite or remove a target', async () => {
    await post('ci', 'held', { findings: DRIFT });
    const held = refusal(/belongs to ci\..*force=true/);
    for (const caller of ['foreign', 'developer']) {
      expect(await post(caller, 'held')).toMatchObject(held);
      expect(await remove(caller, 'held')).toMatchObject(held);
      expect(
        await portal.call(caller, 'POST', `${reports('held')}/terraform`, {
          format_version: '1.2',
          planned_values: {},
        }),
      ).toMatchObject(held);
    }
    for (const caller of ['foreign', 'outsider'])
      expect((await remove(caller, 'held', 'force=true')).status).toBe(403);
    await post('foreign', 'held', { workspace: 'beside' });
    expect((await portal.status('held')).sync).toBe('OutOfSync');
    expect(await post('ci', 'held')).toMatchObject(accepted);
  });

  it('lets an owner or an admin free a target, on the record', async () => {
    for (const [holder, person] of [
      ['ci', 'developer'],
      ['foreign', 'platform-admin'],
    ]) {
      expect(await post(holder, 'forced')).toMatchObject(accepted);
      expect(await remove(person, 'forced', 'force=true')).toMatchObject(
        accepted,
      );
      expect((await portal.journal('forced'))[0]).toMatchObject({
        type: 'report.removed',
        actor: `user:default/${person}`,
        comment: `terraform:default, which ${holder} reported`,
      });
    }
  });

  it('gives a target to one of two first reports', async () => {
    const callers = ['ci', 'foreign'];
    for (const workspace of ['a', 'b', 'c', 'd', 'e']) {
      const answers = await Promise.all(
        callers.map(caller => post(caller, 'race', { workspace })),
      );
      const statuses = answers.map(({ status }) => status);
      expect([...statuses].sort()).toEqual([200, 403]);
      expect((await portal.status('race')).targets.at(-1).report).toMatchObject(
        { workspace, reportedBy: callers[statuses.indexOf(200)] },
      );
    }
  });

  it("does not let a token decide over another's advisory targets", async () => {
    await post('ci', 'advised', { advisory: true, findings: DRIFT });
    const own = { workspace: 'own' };
    const refused = refusal(/only advisory/);
    expect(await post('foreign', 'advised', own)).toMatchObject(refused);
    expect(
      await post('foreign', 'advised', { ...own, advisory: true }),
    ).toMatchObject(accepted);
    expect(await post('foreign', 'advised', own)).toMatchObject(refused);
    expect((await portal.status('advised')).sync).toBe('Unknown');
  });

  it('keeps a listed subject to its entities, and other tokens out of them', async () => {
    expect(await post('shop-ci', 'other')).toMatchObject(
      refusal(/drift.reports.subjects does not list component:default\/other/),
    );
    expect(await post('foreign', 'shop-web')).toMatchObject(
      refusal(/Other subjects/),
    );
    expect(await post('shop-ci', 'shop-web')).toMatchObject(accepted);
    expect(
      await post('developer', 'shop-web', { workspace: 'own' }),
    ).toMatchObject(accepted);
  });
});
