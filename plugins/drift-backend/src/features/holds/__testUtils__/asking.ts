import { HOUR_MS, inMs } from '../../../__testUtils__/requests';
import { entityRoute } from '../../../__testUtils__/writing';

/** What people ask of one service. The portal is given as a function, since a test may restart it. */
export function serviceOn(portalOf, name) {
  const post = (path, body = {}, caller = 'developer') =>
    portalOf().call(caller, 'POST', path, body);
  const status = () => portalOf().status(name);
  const until = expected => portalOf().until(name, expected);
  const target = async () => (await status()).targets[0].name;
  const request = async terms => {
    const answer = await post('exceptions', {
      entityRef: `component:default/${name}`,
      reason: 'Incident',
      expiresAt: inMs(HOUR_MS),
      ...terms,
    });
    expect(answer).toMatchObject({ status: 201 });
    return answer.body;
  };
  const approve = async (exception, approver = 'team-lead') => {
    const answer = await post(
      `exceptions/${exception.id}/approve`,
      {},
      approver,
    );
    expect(answer).toMatchObject({ body: { state: 'approved' } });
    return exception;
  };
  const requestFor = async (field, terms = {}) => {
    const { findings } = await until({
      findings: expect.arrayContaining([expect.objectContaining({ field })]),
    });
    return request({
      findingIds: [findings.find(one => one.field === field).id],
      ...terms,
    });
  };
  return {
    post,
    status,
    until,
    approve,
    requestFor,
    accept: async field => approve(await requestFor(field)),
    pause: async (terms = {}) =>
      request({
        kind: 'pause',
        target: await target(),
        breakGlass: true,
        ...terms,
      }),
    handOver: async rule =>
      approve(
        await request({
          kind: 'hand-over',
          handOver: { target: await target(), ...rule },
        }),
      ),
    revoke: ({ id }) => post(`exceptions/${id}/revoke`),
    /** Waits for the exception's enforcement to match, and gives it. */
    async enforced({ id }, expected = { enforced: true }) {
      const enforcement = expect.objectContaining(expected);
      const { exceptions } = await until({
        exceptions: expect.arrayContaining([
          expect.objectContaining({ id, enforcement }),
        ]),
      });
      return exceptions.find(one => one.id === id).enforcement;
    },
    ask: async (route, body = {}) =>
      post(`${entityRoute(name)}/${route}`, {
        target: await target(),
        ...body,
      }),
    writes: async () =>
      (await portalOf().journal(name))
        .filter(({ type }) => type.startsWith('write.'))
        .map(({ type, actor }) => `${type} ${actor}`),
  };
}
