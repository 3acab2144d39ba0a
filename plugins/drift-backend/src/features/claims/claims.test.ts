import { startPostgres, waitFor } from 'drift-testbed';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { EVERYTHING, startPortal } from '../../__testUtils__/portal';
import { DAY_MS, databaseConfig, inMs } from '../../__testUtils__/requests';
import { SECRET_VALUE, startWorld } from '../../__testUtils__/world';

jest.setTimeout(120_000);

const stub = (kind, name, more = {}) =>
  JSON.stringify({ apiVersion: 'v1', kind, metadata: { name }, ...more });

let world;
let postgres;
beforeAll(async () => {
  [world, postgres] = await Promise.all([startWorld(), startPostgres()]);
});
afterAll(() => Promise.all([world?.stop(), postgres?.stop()]));

describe.each(['sqlite', 'postgres'])(
  'claims under a bare * on %s',
  database => {
    let portal;
    let count = 0;
    const kubectl = line => world.cluster.kubectl(line.split(' '));
    beforeAll(async () => {
      const scopes = [EVERYTHING, { ...EVERYTHING, namespaces: ['named-*'] }];
      portal = await startPortal({
        ...world.config(),
        ...databaseConfig(database, postgres),
        drift: { scopes },
      });
    });
    afterAll(() => portal?.stop());

    /** A service of the storefront team, alone in its labelled namespace. */
    async function service(prefix = 'shop') {
      const name = `${prefix}-${database}-${count++}`;
      await portal.register(await world.deploy(name));
      await portal.until(name, { sync: 'Synced' });
      return name;
    }

    /** An entity that aims `text` at a namespace. */
    async function aimAt(
      namespace,
      text,
      owner = 'billing',
      name = `nosy-${count++}`,
    ) {
      await world.repository.commit({ [`${name}/k8s/app.yaml`]: text });
      await portal.register(
        world.entity(
          name,
          { 'backstage.io/kubernetes-namespace': namespace },
          owner,
        ),
      );
      return name;
    }
    const waits = async name =>
      (await portal.until(name, { targets: [{ problem: { type: 'claim' } }] }))
        .targets[0].problem;
    const asAdmin = (route, body?) =>
      portal.call('platform-admin', body ? 'POST' : 'GET', route, body);
    const inboxOf = async (name, state = 'waiting') =>
      (await asAdmin(`claims?state=${state}`)).body.items.filter(
        ({ entityRef }) => entityRef === `component:default/${name}`,
      );
    const seenBy = async (caller, name) =>
      JSON.stringify([
        await portal.status(name, caller),
        await portal.call(caller, 'GET', `journal?entityRef=${name}`),
      ]);

    it("reads nothing in another team's namespace, and leaves its unmanaged finding open", async () => {
      const shop = await service();
      await kubectl(
        `-n ${shop} create configmap layoffs --from-literal=when=friday`,
      );
      await portal.until(shop, { findings: [{ type: 'unmanaged' }] });

      const nosy = await Promise.all(
        [
          stub('ConfigMap', 'layoffs'),
          stub('Secret', shop, { stringData: { password: SECRET_VALUE } }),
        ].map(text => aimAt(shop, text)),
      );
      for (const name of nosy) {
        expect((await waits(name)).message).toMatch(
          /Another team or repository has namespace .* admin/,
        );
        expect(await portal.status(name, 'outsider')).toMatchObject({
          sync: 'Unknown',
          findings: [],
        });
        expect(await seenBy('outsider', name)).not.toMatch(/friday|layoffs/);
      }
      // A kind that is not served is not read, so it needs no claim, and must count for nothing.
      const unserved = await aimAt(
        shop,
        stub('ConfigMap', 'layoffs', { apiVersion: 'v9' }),
      );
      const broken = await aimAt(shop, 'kind: [');
      await portal.until(unserved, { findings: [{ type: 'missing' }] });
      await portal.until(broken, {
        targets: [{ problem: { type: 'source' } }],
      });

      await kubectl(`-n ${shop} create configmap later`);
      await portal.until(shop, {
        findingCount: 2,
        targets: [{ conflicts: [] }],
      });
      expect(
        (await portal.journal(shop)).map(({ type }) => type),
      ).not.toContain('finding.resolved');
    });

    it('says what would confirm a claim, and follows the label as it comes and goes', async () => {
      const namespace = `plain-${database}`;
      await world.cluster.createNamespace(namespace);
      const name = await aimAt(namespace, stub('ConfigMap', 'kube'));
      expect((await waits(name)).message).toContain('drift/owner=billing');

      await kubectl(`label namespace ${namespace} drift/owner=billing`);
      await portal.until(name, { findings: [{ type: 'missing' }] });
      expect(await inboxOf(name)).toEqual([]);
      await kubectl(`label namespace ${namespace} drift/owner-`);
      await waits(name);
      expect(await inboxOf(name)).toHaveLength(1);
    });

    it('shows the objects of a deleted namespace as missing', async () => {
      const shop = await service();
      await kubectl(`-n ${shop} delete deployment,configmap,secret ${shop}`);
      await kubectl(`delete namespace ${shop} --wait=false`);
      await world.cluster.request(
        'PUT',
        `/api/v1/namespaces/${shop}/finalize`,
        {
          metadata: { name: shop },
          spec: { finalizers: [] },
        },
      );
      const since = inMs(2500);
      await waitFor(async () =>
        expect((await portal.status(shop)).checkedAt > since).toBe(true),
      );
      expect(await portal.status(shop)).toMatchObject({
        sync: 'OutOfSync',
        findingCount: 3,
      });
    });

    it('lets an admin confirm a second team, and take that back with what it has read', async () => {
      const shop = await service();
      const name = await aimAt(shop, stub('ConfigMap', shop));
      await waits(name);
      const [claim] = await inboxOf(name);
      expect(claim).toMatchObject({
        owner: 'group:default/billing',
        namespace: shop,
        heldBy: ['group:default/storefront'],
        location: expect.stringContaining(`${name}/catalog-info.yaml`),
      });
      expect(
        (
          await portal.call(
            'outsider',
            'POST',
            `claims/${claim.id}/confirm`,
            {},
          )
        ).status,
      ).toBe(403);

      await asAdmin(`claims/${claim.id}/confirm`, {});
      await portal.until(name, { sync: 'OutOfSync' });
      expect(await seenBy('outsider', name)).toContain('small');
      expect((await portal.status(shop)).targets[0].problem).toBeUndefined();

      await asAdmin(`claims/${claim.id}/refuse`, { comment: 'A mistake' });
      expect(await seenBy('outsider', name)).not.toContain('small');
      expect((await waits(name)).message).toContain('An admin has refused');
      expect([
        await inboxOf(name),
        await inboxOf(name, 'refused'),
      ]).toMatchObject([[], [{ id: claim.id }]]);
      expect(await portal.journal(name)).toContainEqual(
        expect.objectContaining({
          type: 'claim.refused',
          actor: 'user:default/platform-admin',
          reason: 'A mistake',
        }),
      );
    });

    it("gives a team nothing for naming another as its entity's owner, and then itself", async () => {
      const shop = await service();
      const name = await aimAt(shop, stub('ConfigMap', shop), 'storefront');
      await portal.until(name, { sync: 'OutOfSync' });
      expect(await seenBy('outsider', name)).not.toContain('small');

      await portal.register(
        world.entity(
          name,
          { 'backstage.io/kubernetes-namespace': shop },
          'billing',
        ),
      );
      await portal.until(name, { owner: 'group:default/billing' });
      expect(await seenBy('outsider', name)).not.toContain('small');
      const pause = {
        entityRef: name,
        kind: 'pause',
        target: 'default',
        breakGlass: true,
      };
      expect(
        await portal.call('outsider', 'POST', 'exceptions', {
          ...pause,
          reason: 'Outage',
          expiresAt: inMs(DAY_MS / 2),
        }),
      ).toMatchObject({ status: 403 });

      await aimAt(`named-${name}`, stub('ConfigMap', 'own'), 'billing', name);
      await portal.until(name, { findings: [{ type: 'missing' }] });
      expect(await seenBy('outsider', name)).not.toContain('small');
      expect(await seenBy('platform-admin', name)).toContain('small');
    });

    it("makes an entity wait that names the holder's team from another repository", async () => {
      const shop = await service();
      const name = `forged-${database}`;
      await world.repository.commit({
        [`${name}/a.yaml`]: stub('Secret', shop),
      });
      await portal.register(
        world.entity(name, {
          'backstage.io/managed-by-location': `url:${world.git.url}/rival/services/src/branch/main/catalog-info.yaml`,
          'drift/targets': JSON.stringify([
            {
              name: 'guess',
              repository: world.repositoryUrl,
              path: name,
              namespace: shop,
            },
          ]),
        }),
      );
      expect((await waits(name)).claims).toMatchObject([
        { heldBy: ['group:default/storefront'] },
      ]);
    });

    it('needs no confirmation where a scope names the namespace', async () => {
      const shop = await service('named');
      await portal.until(await aimAt(shop, stub('ConfigMap', shop)), {
        sync: 'OutOfSync',
      });
    });

    it('needs an admin for cluster-scoped objects', async () => {
      const role = stub('ClusterRole', 'drift-read', {
        apiVersion: 'rbac.authorization.k8s.io/v1',
      });
      const name = await aimAt('default', role);
      const { message, claims } = await waits(name);
      expect(message).toContain('cluster-scoped objects');
      await asAdmin(`claims/${claims[0].id}/confirm`, {});
      await portal.until(name, { sync: 'OutOfSync' });
    });

    it('sends nothing to a host that only a team has named', async () => {
      const requests = [];
      const server = createServer((request, response) => {
        requests.push(request.url);
        response.writeHead(404).end();
      }).listen(0, '127.0.0.1');
      await once(server, 'listening');
      const url = `http://127.0.0.1:${server.address().port}/internal`;
      const name = `typed-${database}`;
      await world.repository.commit({
        [`${name}/overlay/kustomization.yaml`]: `resources: ['${url}.git//base', '${url}/a.yaml']`,
      });
      const targets = [
        { name: 'git', repository: url, path: 'k8s' },
        { name: 'chart', chart: `${url}/chart`, version: '1.0.0' },
        { name: 'base', path: './overlay' },
      ];
      await portal.register(
        world.entity(name, { 'drift/targets': JSON.stringify(targets) }),
      );
      const problem = {
        type: 'scope',
        message: expect.stringContaining('only the hosts'),
      };
      await portal
        .until(name, { targets: targets.map(() => ({ problem })) })
        .finally(() => server.close());
      expect(requests).toEqual([]);
    });
  },
);
