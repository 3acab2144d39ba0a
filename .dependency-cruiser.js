const BACKEND = '^plugins/drift-backend/src';
const ENGINE = '^plugins/drift-engine/src';

// Top first: a folder may import only those after it.
const LAYERS = [
  'plugin',
  'api',
  'features',
  'deployers',
  'watch',
  'services',
  'database',
  'model',
  'util',
];

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

const eachAlone = folder =>
  forbid(
    `${folder}-meet-through-a-lower-layer`,
    { path: `${BACKEND}/${folder}/([^/]+)/` },
    { path: `${BACKEND}/${folder}/`, pathNot: `${BACKEND}/${folder}/$1/` },
  );

module.exports = {
  forbidden: [
    forbid('no-circle', { path: '^plugins/' }, { circular: true }),
    ...LAYERS.slice(1).map((layer, index) =>
      forbid(
        `${layer}-imports-downward`,
        { path: `${BACKEND}/${layer}/` },
        { path: `${BACKEND}/(${LAYERS.slice(0, index + 1).join('|')})/` },
      ),
    ),
    eachAlone('features'),
    eachAlone('deployers'),
    forbid(
      'deployers-are-known-only-to-the-wiring',
      { path: `${BACKEND}/(api|features)/` },
      { path: `${BACKEND}/deployers/` },
    ),
    forbid(
      'deployers-use-the-extension-points',
      { path: `${BACKEND}/deployers/` },
      { path: `${BACKEND}/(watch|services|database)/` },
    ),
    forbid(
      'comparing-is-pure',
      { path: `${ENGINE}/(model|normalize|compare|health)/` },
      {
        path: `${ENGINE}/`,
        pathNot: `${ENGINE}/(model|normalize|compare|health|credentials)/`,
      },
    ),
    forbid(
      'model-is-pure',
      { path: `${BACKEND}/model/` },
      {
        path: '^(fs|child_process|https?|net)(/|$)|node_modules/(knex|express)/',
      },
    ),
    forbid(
      'engine-needs-no-backstage',
      { path: '^plugins/drift-engine/' },
      { path: 'node_modules/@backstage/' },
    ),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.tsx?$|__testUtils__|__fixtures__' },
    // Type imports count too.
    tsPreCompilationDeps: true,
  },
};
