import type { StoredFinding } from '../../model/finding';

const LONGEST_NAME = 80;

/** Without spaces, `@`, `#` and backticks, a name mentions nobody, closes nothing and is no command. */
const inert = (name: string) =>
  name.replace(/[^\w./:=,"[\]-]/g, '_').slice(0, LONGEST_NAME);

/** The title and text of a commit and its pull request. They name no value. */
export function describeAdoption(
  { entityRef, target, difference }: StoredFinding,
  actor: string,
) {
  const { type, resource, field } = difference;
  const object = inert(`${resource.kind}/${resource.name}`);
  const whole = type === 'missing' ? 'Remove' : 'Import';
  const facts = {
    Entity: entityRef,
    Target: target,
    Object: object,
    Field: field,
    'Asked for by': actor,
  };
  return {
    title: field ? `Adopt ${inert(field)} of ${object}` : `${whole} ${object}`,
    body: [
      'This makes Git match the cluster. Drift rendered the source with it:',
      'the difference is gone, and nothing else changes.',
      '',
      ...Object.entries(facts)
        .filter(([, value]) => value)
        .map(([label, value]) => `- ${label}: \`${inert(value)}\``),
    ].join('\n'),
  };
}
