import { createHash } from 'node:crypto';
import { startPortal } from '../../__testUtils__/portal';
import { startWorld } from '../../__testUtils__/world';
import { release } from './__testUtils__/chart';
import {
  apply,
  configMap,
  file,
  fluxEntity,
  installFlux,
  kustomization,
  namespace,
  secret,
} from './__testUtils__/flux';

jest.setTimeout(120_000);

// The portal starts after the rotation, so it never sees the old value in a Secret.
const [OLD, NEW] = ['before-rotation', 'after-rotation'];
const hash = text => createHash('sha256').update(text).digest('hex');
const derive = word => ({
  plain: word,
  upper: word.toUpperCase(),
  hashed: hash(word),
  joined: Buffer.from(`app:${word}`).toString('base64'),
  slice: word.slice(0, 3),
});
const nameOf = word => `named-${hash(word).slice(0, 10)}`;
const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
  'chart/templates/all.yaml': `{{ $word := .Values.word }}
{{ if and .Values.strict (ne $word "${NEW}") }}{{ fail "refused" }}{{ end }}
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ .Release.Name }}}
data:
  plain: {{ $word }}
  upper: {{ upper $word }}
  hashed: {{ sha256sum $word | quote }}
  joined: {{ printf "app:%s" $word | b64enc }}
  slice: {{ trunc 3 $word }}
  version: v1
---
apiVersion: v1
kind: ConfigMap
metadata: {name: {{ if .Values.strict }}fixed{{ else }}named-{{ sha256sum $word | trunc 10 }}{{ end }}}
`,
};
const HIDDEN = { desired: '(hidden)', live: '(hidden)', masked: true };

let world;
let portal;

beforeAll(async () => {
  world = await startWorld();
  await installFlux(world);
  await world.repository.commit({
    ...CHART,
    'vars/app.yaml': file('vars', {
      plain: '${word}',
      upper: '${word^^}',
      literal: 'no longer from the Secret',
      version: 'v1',
    }),
  });
  const valuesFrom = ['word', 'one'].map(key => ({
    kind: 'Secret',
    name: 'rotated',
    valuesKey: key,
    targetPath: key,
  }));
  const entries = [{ id: `derived_${nameOf(OLD)}__ConfigMap`, v: 'v1' }];
  const deployed = (name, data) =>
    configMap(name, { ...data, version: 'v1' }, { namespace: name });
  const { plain, upper } = derive(OLD);
  await apply(
    world,
    ...['vars', 'derived', 'strict'].map(namespace),
    secret('rotated', { word: NEW, one: '1' }),
    deployed('vars', { plain, upper, literal: OLD, dropped: OLD }),
    deployed('derived', derive(OLD)),
    deployed('strict', derive(OLD)),
    configMap(
      nameOf(OLD),
      {},
      {
        namespace: 'derived',
        labels: { 'helm.toolkit.fluxcd.io/name': 'derived' },
      },
    ),
    configMap('fixed', {}, { namespace: 'strict' }),
    kustomization('vars', {
      postBuild: { substituteFrom: [{ kind: 'Secret', name: 'rotated' }] },
    }),
    release('derived', { valuesFrom }, { inventory: { entries } }),
    release('strict', { valuesFrom, values: { strict: true } }),
  );
  for (const name of ['vars', 'derived', 'strict'])
    await world.setData(name, { version: 'v1.1' });
  portal = await startPortal(world.config(), {
    entities: ['vars', 'derived', 'strict'].map(name => fluxEntity(name)),
  });
});
afterAll(async () => {
  await portal?.stop();
  await world?.stop();
});

async function look(name) {
  const status = await portal.until(name, { sync: 'OutOfSync' });
  const shown = JSON.stringify([
    status,
    await portal.journal(name),
    portal.logs,
  ]);
  for (const word of [OLD, NEW]) {
    const { slice, ...forms } = derive(word);
    for (const form of [...Object.values(forms), nameOf(word)])
      expect(shown).not.toContain(form);
  }
  const byKey = status.findings.map(finding => [finding.path[1], finding]);
  return { findings: Object.fromEntries(byKey), target: status.targets[0] };
}

it('hides what a variable fills, and what an earlier commit may have filled', async () => {
  expect((await look('vars')).findings).toMatchObject({
    plain: HIDDEN,
    upper: HIDDEN,
    literal: { desired: 'no longer from the Secret', live: '(hidden)' },
    dropped: { type: 'added', live: '(hidden)' },
    version: { desired: 'v1', live: 'v1.1' },
  });
});

it('hides each form that a chart derives, also in a name', async () => {
  const { findings, target } = await look('derived');
  expect(findings).toMatchObject({
    plain: HIDDEN,
    upper: HIDDEN,
    hashed: HIDDEN,
    joined: HIDDEN,
    slice: HIDDEN,
    version: { desired: 'v1', live: 'v1.1' },
  });
  expect(target.notCompared).toMatchObject([
    { resource: { name: 'named-***' } },
  ]);
});

it('hides all values of a chart that refuses stand-ins', async () => {
  expect((await look('strict')).findings).toMatchObject({
    hashed: HIDDEN,
    version: HIDDEN,
  });
});
