import type { z } from 'zod';
import { SourceError } from '../model/errors';

export function unsupported(option: string, detail?: string): SourceError {
  return new SourceError(
    `The Argo CD option ${option} is not supported${detail ? `: ${detail}` : ''}`,
  );
}

/** The error names the option and never its value, which may be a secret. */
export function parseOptions<T>(
  schema: z.ZodType<T>,
  value: unknown,
  at: string,
): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const option = [at, ...issue.path.map(String)].filter(Boolean);
  throw issue.code === 'unrecognized_keys'
    ? unsupported([...option, issue.keys[0]].join('.'))
    : new SourceError(
        `The Argo CD option ${option.join('.')} is missing or not valid`,
      );
}
