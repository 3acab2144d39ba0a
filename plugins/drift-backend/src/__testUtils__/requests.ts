export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

export const inMs = milliseconds =>
  new Date(Date.now() + milliseconds).toISOString();

/** Gives an entity one finding per entry of `values`, through a report: it needs no cluster. */
export async function report(portal, name, values, options = {}) {
  const findings = Object.entries(values).map(([key, live]) => ({
    resource: { kind: 'host', name: 'db' },
    path: [key],
    desired: 'as declared',
    live,
  }));
  const route = `entities/component/default/${name}/reports`;
  const body = { system: 'ansible', findings, ...options };
  expect(await portal.call('service', 'POST', route, body)).toMatchObject({
    status: 200,
  });
  return (await portal.status(name, 'platform-admin')).findings;
}

export const ownedBy = group => ({
  result: 'CONDITIONAL',
  pluginId: 'catalog',
  resourceType: 'catalog-entity',
  conditions: {
    rule: 'IS_ENTITY_OWNER',
    resourceType: 'catalog-entity',
    params: { claims: [group].flat() },
  },
});

export const databaseConfig = (database, postgres) =>
  database === 'postgres' && {
    backend: { database: { client: 'pg', connection: postgres.connection } },
  };
