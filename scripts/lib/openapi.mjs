import { readFileSync } from 'node:fs';
import { createGenerator } from 'ts-json-schema-generator';

const COMMON = 'plugins/drift-common';
const ENTITY = 'entities/{kind}/{namespace}/{name}';
const PAGING = ['cursor', 'limit'];
const SELECTION = ['mine', 'team*', 'system*', 'environment*', 'cluster*'];
const JOURNAL = [
  'entityRef',
  'findingId',
  'team*',
  'person*',
  'type*',
  'from',
  'to',
];

const string = { type: 'string' };
const count = { type: 'integer' };
const type = name => ({ $ref: `#/components/schemas/${name}` });
const listOf = items => ({ type: 'array', items });
const opaque = description => ({ type: 'object', description });

/** A name that ends in `?` is optional. */
function object(fields) {
  const names = Object.keys(fields);
  return {
    type: 'object',
    properties: Object.fromEntries(
      names.map(name => [name.replace('?', ''), fields[name]]),
    ),
    required: names.filter(name => !name.endsWith('?')),
    additionalProperties: false,
  };
}

const pageOf = item => object({ items: listOf(item), 'nextCursor?': string });
const receipt = object({
  target: string,
  sync: type('SyncStatus'),
  findingCount: count,
  'error?': string,
});
const decision = verb => [
  `${verb} an exception`,
  { body: object({ 'comment?': string }), gives: type('DriftException') },
];

const { definitions } = createGenerator({
  path: `${COMMON}/src/types/*.ts`,
  tsconfig: 'tsconfig.json',
  skipTypeCheck: true,
}).createSchema('*');
const findingOfEntity = {
  ...definitions.Finding,
  properties: { ...definitions.Finding.properties, entityRef: string },
};

/** A query parameter that ends in `*` may repeat. */
const ROUTES = {
  'get entities': [
    'List entities',
    {
      query: ['owner*', 'sync*', 'health*', ...PAGING],
      gives: pageOf(type('EntitySummary')),
    },
  ],
  [`get ${ENTITY}`]: [
    "Read an entity's status",
    { gives: type('EntityStatus') },
  ],
  [`get ${ENTITY}/responsibilities`]: [
    'Read who owns, approves and is told',
    { gives: type('Responsibilities') },
  ],
  [`post ${ENTITY}/refresh`]: [
    'Check an entity now',
    { status: 202, gives: object({}) },
  ],
  'put findings/{id}/note': [
    'Record a follow-up note',
    { body: object({ text: string }), gives: type('FollowUpNote') },
  ],
  'get fleet': [
    'List entities for the overview',
    {
      query: [
        ...SELECTION,
        'sync*',
        'health*',
        'search',
        'sort',
        'order',
        ...PAGING,
      ],
      gives: type('FleetPage'),
    },
  ],
  'get fleet/facets': [
    'List the values to filter by',
    { gives: type('FleetFacets') },
  ],
  'get fleet/highlights': [
    'Read the trend, and the oldest and recurring drift',
    { query: SELECTION, gives: type('FleetHighlights') },
  ],
  'get fleet/unmanaged': [
    'List unmanaged objects',
    { query: [...SELECTION, ...PAGING], gives: pageOf(findingOfEntity) },
  ],
  'get fleet/coverage': [
    'List the services not yet checked',
    { query: [...SELECTION, ...PAGING], gives: type('Coverage') },
  ],
  'get unassigned': [
    'List the objects that no entity answers for',
    { query: PAGING, gives: pageOf(type('UnassignedObject')) },
  ],
  'get viewer': [
    'Read the caller as Drift sees them',
    { gives: type('Viewer') },
  ],

  'get exceptions': [
    'List exceptions',
    {
      query: ['view', 'entityRef', 'state*', ...PAGING],
      gives: pageOf(type('DriftException')),
    },
  ],
  'get exceptions/counts': [
    'Count the inbox',
    {
      gives: object({
        waiting: count,
        mine: count,
        ending: count,
        review: count,
      }),
    },
  ],
  'get exceptions/{id}': [
    'Read an exception',
    { gives: type('DriftException') },
  ],
  'post exceptions': [
    'Request an exception',
    {
      body: {
        anyOf: ['ExceptionRequest', 'HandOverRequest', 'PauseRequest'].map(
          type,
        ),
      },
      status: 201,
      gives: type('DriftException'),
    },
  ],
  'post exceptions/preview': [
    'Preview a hand-over',
    {
      body: object({ entityRef: string, handOver: type('HandOverRule') }),
      gives: type('HandOverPreview'),
    },
  ],
  'post exceptions/{id}/approve': decision('Approve'),
  'post exceptions/{id}/reject': decision('Reject'),
  'post exceptions/{id}/revoke': decision('Revoke'),
  'post exceptions/{id}/review': decision('Review'),

  'get claims': [
    'List claims on namespaces',
    { query: ['state*', ...PAGING], gives: pageOf(type('Claim')) },
  ],
  'post claims/{id}/confirm': [
    'Confirm a claim',
    { body: object({ 'comment?': string }), gives: type('Claim') },
  ],
  'post claims/{id}/refuse': [
    'Refuse a claim',
    { body: object({ 'comment?': string }), gives: type('Claim') },
  ],

  'get journal': [
    'List journal entries, newest first',
    { query: [...JOURNAL, ...PAGING], gives: pageOf(type('JournalEntry')) },
  ],
  'get journal/export': [
    'Export the journal',
    {
      query: [...JOURNAL, 'format'],
      gives: pageOf(type('JournalEntry')),
      isCsvToo: true,
    },
  ],
  'post journal/redactions': [
    'Redact a leaked value',
    {
      body: object({ 'entityRef?': string, value: string, reason: string }),
      gives: object({ 'entityRef?': string, entries: count }),
    },
  ],

  'post findings/{id}/revert': [
    'Revert a finding',
    { body: type('RevertRequest'), gives: type('RevertResult') },
  ],
  [`post ${ENTITY}/revert`]: [
    'Revert an object or a target',
    { body: type('TargetRevertRequest'), gives: type('RevertResult') },
  ],
  [`post ${ENTITY}/deploy`]: [
    'Deploy the newest commit',
    { body: type('DeployRequest'), gives: type('RevertResult') },
  ],
  'post writes/{id}/undo': [
    'Undo a write',
    { gives: object({ writeId: string }) },
  ],
  [`post ${ENTITY}/sync`]: [
    'Ask Argo CD or Flux to sync',
    { body: type('SyncRequest'), gives: type('SyncResult') },
  ],
  'post findings/{id}/adopt': [
    'Adopt a finding into Git',
    {
      body: object({ 'dryRun?': { type: 'boolean' } }),
      gives: type('Adoption'),
    },
  ],
  'get writes/switch': [
    'Read the emergency switch',
    { gives: type('WriteSwitch') },
  ],
  'post writes/stop': [
    'Stop all writing',
    { body: object({ reason: string }), gives: type('WriteSwitch') },
  ],
  'post writes/allow': [
    'Allow writing again',
    { body: object({ 'reason?': string }), gives: type('WriteSwitch') },
  ],

  [`post ${ENTITY}/reports/terraform`]: [
    'Report a Terraform plan',
    {
      query: ['workspace', 'interval', 'advisory'],
      body: opaque('The output of `show -json`'),
      gives: receipt,
    },
  ],
  [`post ${ENTITY}/reports`]: [
    'Report drift from another system',
    { body: opaque('See docs/sources/reports.md'), gives: receipt },
  ],
  [`delete ${ENTITY}/reports/{system}`]: [
    'Remove a reported target',
    { query: ['workspace', 'force'], gives: object({ target: string }) },
  ],
  'post clusters/{name}/audit': [
    'Post audit events',
    {
      body: opaque(
        'An `EventList`, or log entries: see docs/who-changed-it.md',
      ),
      gives: object({
        recorded: count,
        ignored: count,
        unreadable: count,
        faults: listOf(string),
      }),
    },
  ],
};

const json = schema => ({ 'application/json': { schema } });

function operation(
  path,
  [summary, { query = [], body, status = 200, gives, isCsvToo }],
) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: string,
  }));
  const inQuery = query.map(name => ({
    name: name.replace('*', ''),
    in: 'query',
    schema: name.endsWith('*') ? listOf(string) : string,
  }));
  return {
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: body && { content: json(body) },
    responses: {
      [status]: {
        description: 'Done',
        content: {
          ...json(gives),
          ...(isCsvToo && { 'text/csv': { schema: string } }),
        },
      },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

const paths = {};
for (const [route, description] of Object.entries(ROUTES)) {
  const [method, path] = route.split(' ');
  paths[`/${path}`] = {
    ...paths[`/${path}`],
    [method]: operation(path, description),
  };
}

const error = { type: 'object', properties: { name: string, message: string } };
const document = {
  openapi: '3.1.0',
  info: {
    title: 'Drift',
    version: JSON.parse(readFileSync(`${COMMON}/package.json`, 'utf8')).version,
    description: 'Written by scripts/openapi. Later releases add fields.',
  },
  servers: [{ url: '/api/drift' }],
  security: [{ backstage: [] }],
  paths,
  components: {
    securitySchemes: { backstage: { type: 'http', scheme: 'bearer' } },
    responses: {
      Error: {
        description: 'See docs/api.md',
        content: json({ type: 'object', properties: { error } }),
      },
    },
    schemas: definitions,
  },
};
console.log(
  JSON.stringify(document).replaceAll(
    '#/definitions/',
    '#/components/schemas/',
  ),
);
