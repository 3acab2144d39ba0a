import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { devNull } from 'node:os';
import { z } from 'zod';
import { SourceError } from '../../model/errors';
import type { FieldPath } from '../../model/fieldPath';
import { type Json, canonicalText, isMap } from '../../model/json';

/** A comparison is synchronous, so the portal waits for jq. */
export const JQ_LIMITS = { seconds: 2, secondsAMinute: 10, mebibytes: 512 };

const LONGEST_EXPRESSION = 10_000;
const MOST_REMEMBERED = 10_000;
const [COMPILE_ERROR, RUNTIME_ERROR, NOT_INSTALLED] = [3, 5, 127];

const bound = z.number().nullish();
const step = z.union([
  z.string(),
  z.number(),
  z.object({ start: bound, end: bound }),
]);
const paths = z.array(z.array(step));
type JqPath = z.infer<typeof step>[];

const answers = new Map<string, FieldPath[] | SourceError>();
/** The time that each Application has used since `since`. */
const spending = { since: 0, byOwner: new Map<string, number>() };

function run(expression: string, input: string): JqPath[] | SourceError {
  const { seconds, mebibytes } = JQ_LIMITS;
  const refusal = (why: string) =>
    new SourceError(`jqPathExpressions: ${expression.slice(0, 200)} ${why}`);
  // The limits hold even if the portal dies. With no home, library or environment, jq has only its input.
  const script = `ulimit -t ${seconds + 1}; ulimit -v ${mebibytes * 1024}; exec jq "$@"`;
  // `import` and `include` are valid only at a program's start.
  const program = `[path(${expression}\n)]`;
  const { status, stdout } = spawnSync(
    '/bin/sh',
    ['-c', script, 'sh', '-c', '-L', devNull, program],
    {
      input,
      cwd: '/',
      env: {
        PATH: process.env.PATH,
        HOME: devNull,
      } as object as NodeJS.ProcessEnv,
      timeout: seconds * 1000,
      killSignal: 'SIGKILL',
      encoding: 'utf8',
    },
  );
  if (status === NOT_INSTALLED)
    throw new SourceError(
      'Cannot run jq, which jqPathExpressions needs. Install it and put it on PATH.',
    );
  if (status === COMPILE_ERROR) return refusal('is not valid jq');
  // Argo CD, too, passes over a rule that fails on an object. The message would quote the object.
  if (status === RUNTIME_ERROR) return [];
  if (status !== 0)
    throw refusal(
      `exceeded the limit of ${seconds} seconds, ${mebibytes} MiB of memory or 1 MiB of output`,
    );
  try {
    return paths.parse(JSON.parse(stdout));
  } catch {
    return refusal('names no fields');
  }
}

/** jq also gives paths that lead nowhere, count from the end, or hold a slice. */
function existing(
  value: Json | undefined,
  [first, ...rest]: JqPath,
): FieldPath[] {
  if (value === undefined) return [];
  if (first === undefined) return [[]];
  const below = (key: string | number, child: Json | undefined) =>
    existing(child, rest).map(path => [key, ...path]);
  if (typeof first === 'string')
    return isMap(value) && Object.hasOwn(value, first)
      ? below(first, value[first])
      : [];
  if (!Array.isArray(value)) return [];
  const indexes = [...value.keys()];
  if (typeof first === 'number') {
    const index = indexes.at(first);
    return index === undefined ? [] : below(index, value[index]);
  }
  const slice = indexes.slice(first.start ?? 0, first.end ?? undefined);
  if (!rest.length) return slice.map(index => [index]);
  return existing(
    slice.map(index => value[index]),
    rest,
  ).map(([index, ...path]) => [slice[index as number], ...path]);
}

function withinBudget<T>(owner: string, work: () => T): T {
  const startedAt = Date.now();
  if (startedAt - spending.since > 60_000) {
    spending.since = startedAt;
    spending.byOwner.clear();
  }
  const spent = spending.byOwner.get(owner) ?? 0;
  if (spent > JQ_LIMITS.secondsAMinute * 1000)
    throw new SourceError(
      `The jqPathExpressions of ${owner} exceeded the limit of ${JQ_LIMITS.secondsAMinute} seconds a minute`,
    );
  try {
    return work();
  } finally {
    spending.byOwner.set(owner, spent + Date.now() - startedAt);
  }
}

/** The fields that a jq expression names, by the real jq. Its time counts against `owner`. */
export function compileJqPath(
  expression: string,
  owner: string,
): (object: Json) => FieldPath[] {
  if (expression.length > LONGEST_EXPRESSION || expression.includes('\0'))
    throw new SourceError(
      `jqPathExpressions: one holds a NUL, or more than ${LONGEST_EXPRESSION} characters`,
    );
  const select = (object: Json) => {
    const input = canonicalText(object);
    const key = createHash('sha256')
      .update(`${expression}\0${input}`)
      .digest('hex');
    let answer = answers.get(key);
    if (!answer) {
      const found = withinBudget(owner, () => run(expression, input));
      answer = Array.isArray(found)
        ? found.flatMap(path => existing(object, path))
        : found;
      if (answers.size === MOST_REMEMBERED)
        answers.delete(answers.keys().next().value!);
      answers.set(key, answer);
    }
    if (answer instanceof SourceError) throw answer;
    return answer;
  };
  // A rule that cannot work is reported before any object differs.
  select(null);
  return select;
}
