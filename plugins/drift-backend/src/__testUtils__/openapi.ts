import Ajv from 'ajv';
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';

const file = resolve(__dirname, '../../../../docs/openapi.json');
const { paths, components } = JSON.parse(readFileSync(file, 'utf8'));
const ajv = new Ajv({ strict: false, code: { optimize: false } });
ajv.addSchema({ components }, 'openapi');

/** By the name that Express has for each, such as `GET exceptions/:id`. */
export const describedRoutes = Object.fromEntries(
  Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => [
      `${method.toUpperCase()} ${path.slice(1).replace(/\{(\w+)\}/g, ':$1')}`,
      operation,
    ]),
  ),
);

function faultsOf(content, value) {
  const type = typeof value === 'string' ? 'text/csv' : 'application/json';
  // With the components named once, Ajv compiles each of them once.
  const schema = JSON.stringify(content[type].schema);
  const validate = ajv.compile(
    JSON.parse(schema.replaceAll('"#/', '"openapi#/')),
  );
  return validate(value) ? [] : validate.errors;
}

/** Where a call that worked differs from docs/openapi.json. */
export function departures(route, sent, { status, body }) {
  const { requestBody, responses } = describedRoutes[route];
  if (!responses[status]) return [`${status} is not described`];
  return [
    ...(requestBody ? faultsOf(requestBody.content, sent) : []),
    ...faultsOf(responses[status].content, body),
  ];
}
