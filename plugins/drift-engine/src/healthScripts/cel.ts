import { getNumber } from '../health/fields';
import { type Health, degraded, healthy, progressing } from '../health/status';
import { canonicalText } from '../model/json';
import type { Manifest } from '../model/manifest';
import { Sandbox } from './Sandbox';

// It answers with the name of the first expression that is true. An error quotes the expression
// and never the object, since an expression could reshape a secret past the masking.
const sandbox = new Sandbox(
  () => require.resolve('@marcbachmann/cel-js'),
  `({ Environment }) => {
    const cel = new Environment({
      unlistedVariablesAreDyn: true,
      homogeneousAggregateLiterals: false,
      enableOptionalTypes: true,
    });
    const asInteger = (_key, value, { source }) => /^-?\\d+$/.test(source) ? BigInt(source) : value;
    return ({ expressions, object }) => () => {
      const variables = JSON.parse(object, asInteger);
      for (const [name, text] of expressions) {
        let result;
        try {
          result = cel.evaluate(text, variables);
        } catch ({ name: type, code = type, range }) {
          const place = text.slice(range?.start, range?.end).slice(0, 200) || text.slice(0, 200);
          throw new Error(name + ': ' + code.replaceAll('_', ' ') + ' at ' + place);
        }
        if (typeof result !== 'boolean') throw new Error(name + ' is neither true nor false');
        if (result) return name;
      }
      return '';
    };
  }`,
);

/** Evaluates `healthCheckExprs` in Flux's order. */
export async function runCel(
  { inProgress, failed, current }: Partial<Record<string, string>>,
  live: Manifest,
): Promise<Health> {
  if (!current) throw new Error('it has no expression "current"');
  const generation = getNumber(live, 'metadata', 'generation');
  const observed = getNumber(live, 'status', 'observedGeneration');
  if (generation !== undefined && (observed ?? generation) !== generation)
    return progressing(
      `Waiting for the controller to see generation ${generation}`,
    );

  const expressions = Object.entries({ inProgress, failed, current }).filter(
    ([, text]) => text,
  );
  switch (await sandbox.run({ expressions, object: canonicalText(live) })) {
    case 'inProgress':
      return progressing(`In progress, as ${inProgress}`);
    case 'failed':
      return degraded(`Failed, as ${failed}`);
    case 'current':
      return healthy(`Current, as ${current}`);
    default:
      return progressing(`Waiting for ${current}`);
  }
}
