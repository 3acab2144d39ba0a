// Prints the OpenAPI document of `driftOperations`: requests from their schemas, answers from their types.
const generator = require('ts-json-schema-generator');
const { z } = require('zod');
const { driftOperations } = require('backstage-plugin-drift-common');
const { version } = require('backstage-plugin-drift-common/package.json');

const config = {
  ...generator.DEFAULT_CONFIG,
  path: 'plugins/drift-common/src/api/operations.ts',
  tsconfig: 'tsconfig.json',
  skipTypeCheck: true,
};
const program = generator.createProgram(config);
const checker = program.getTypeChecker();
const types = new generator.SchemaGenerator(
  program,
  generator.createParser(program, config),
  generator.createFormatter(config),
  config,
);
const described = checker.getTypeOfSymbol(
  checker.tryGetMemberInModuleExports(
    'driftOperations',
    checker.getSymbolAtLocation(program.getSourceFile(config.path)),
  ),
);
const schemas = {};

/** Of the type in the operation's `answer<Type>()`. */
function answerSchema(id) {
  const { initializer } = checker
    .getTypeOfSymbol(described.getProperty(id))
    .getProperty('answer').declarations[0];
  const { definitions, $schema, ...schema } = types.createSchemaFromNodes([
    ...initializer.typeArguments,
  ]);
  // A type without a name gets one from its place in the source, which moves with each edit.
  const unnamed = /\/(def-.*)/.exec(decodeURIComponent(schema.$ref ?? ''))?.[1];
  const { [unnamed]: inline = schema, ...named } = definitions;
  Object.assign(schemas, named);
  return inline;
}

function requestSchema(zodSchema) {
  const { $schema, ...schema } = z.toJSONSchema(zodSchema, { io: 'input' });
  return schema;
}

const json = schema => ({ 'application/json': { schema } });

function toOpenApi(
  operationId,
  { path, summary, query, body, upload, status = 200, isFile },
) {
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: { type: 'string' },
  }));
  const inQuery = Object.entries(
    query ? requestSchema(query).properties : {},
  ).map(([name, schema]) => ({ name, in: 'query', schema }));
  const sent = body ?? upload;
  return {
    operationId,
    summary,
    parameters: [...inPath, ...inQuery],
    requestBody: sent && { content: json(requestSchema(sent)) },
    responses: {
      [status]: {
        description: 'Done',
        content: {
          ...json(answerSchema(operationId)),
          ...(isFile && { 'text/csv': { schema: { type: 'string' } } }),
        },
      },
      default: { $ref: '#/components/responses/Error' },
    },
  };
}

const paths = {};
for (const [id, operation] of Object.entries(driftOperations))
  (paths[operation.path] ??= {})[operation.method] = toOpenApi(id, operation);

const error = z.looseObject({
  error: z.looseObject({ name: z.string(), message: z.string() }),
});
const document = {
  openapi: '3.1.0',
  info: {
    title: 'Drift',
    version,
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
        content: json(requestSchema(error)),
      },
    },
    schemas,
  },
};
console.log(
  JSON.stringify(document).replaceAll(
    '#/definitions/',
    '#/components/schemas/',
  ),
);
