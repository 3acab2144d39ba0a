import type { Difference } from 'backstage-plugin-drift-common';
import { formatResource } from 'backstage-plugin-drift-engine';
import type { StoredFinding } from '../../model/finding';

const LONGEST_NAME = 80;

/** Without spaces, `@`, `#` and backticks, a name mentions nobody, closes nothing and is no command. */
const inert = (name: string) =>
  name.replace(/[^\w./:=,"[\]-]/g, '_').slice(0, LONGEST_NAME);

/** The title and text of a commit and its pull request. They name no value. */
export function describeAdoption(findings: StoredFinding[], actor: string) {
  const [{ entityRef, target, difference }] = findings;
  const { type, field = '' } = difference;
  const objects = findings.map(({ difference: { resource } }) =>
    inert(`${resource.kind}/${resource.name}`),
  );
  const [object] = objects;
  const whole = type === 'missing' ? 'Remove' : 'Import';
  const fields =
    findings.length > 1 ? `${findings.length} fields` : inert(field);
  const facts = [
    ['Entity', entityRef],
    ['Target', target],
    ...[...new Set(objects)].flatMap(name => [
      ['Object', name],
      ...findings
        .filter((_, n) => objects[n] === name)
        .map(one => ['Field', one.difference.field]),
    ]),
    ['Asked for by', actor],
  ];
  return {
    title: field ? `Adopt ${fields} of ${object}` : `${whole} ${object}`,
    body: [
      'This makes Git match the cluster. Drift rendered the source with it:',
      'the difference is gone, and nothing else changes.',
      '',
      ...facts
        .filter(([, value]) => value)
        .map(([label, value]) => `- ${label}: \`${inert(value)}\``),
    ].join('\n'),
  };
}

const nameOf = ({ resource, field }: Difference) =>
  `${field && `${field} of `}${formatResource(resource)}`;

export const sayLeftOut = (difference: Difference, reason: string) =>
  `The patch leaves out ${nameOf(difference)}. ${reason.replace(/\.?$/, '.')}`;

export const sayReplaced = (difference: Difference, variable: string) =>
  `The patch replaces \${${variable}} in ${nameOf(difference)} by a fixed value, wherever the file is used. Consider changing the variable instead.`;
