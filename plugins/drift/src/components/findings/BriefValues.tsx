import type { Difference } from 'backstage-plugin-drift-common';
import { Code } from '../common/text';

const MAX_VALUE_LENGTH = 48;

export function brief(value: unknown): string {
  const text = JSON.stringify(value) ?? 'not set';
  const half = MAX_VALUE_LENGTH / 2;
  // The end is kept, since that is where an image's tag is.
  return text.length > MAX_VALUE_LENGTH
    ? `${text.slice(0, half)}…${text.slice(-half)}`
    : text;
}

/** Both values of a field in a line, shortened if need be. */
export function BriefValues({
  desired,
  live,
  valuesWithheld,
}: Pick<Difference, 'desired' | 'live' | 'valuesWithheld'>) {
  if (valuesWithheld) return <>Values withheld</>;
  return (
    <>
      Live <Code>{brief(live)}</Code>, Git <Code>{brief(desired)}</Code>
    </>
  );
}
