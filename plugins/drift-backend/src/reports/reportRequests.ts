import { InputError } from '@backstage/errors';
import {
  REPORT_LIMITS,
  decodeText,
  isNestedTooDeeply,
} from 'backstage-plugin-drift-engine';
import { z } from 'zod';
import { parse } from '../http/requests';
import { INTERVAL, parseInterval } from './interval';

const system = z
  .string()
  .regex(
    /^[a-z][a-z0-9-]{0,31}$/,
    'must be 1 to 32 lower-case letters, digits or dashes, such as ansible',
  );
const workspace = z
  .string()
  .regex(
    /^[\w./-]{1,128}$/,
    'must be 1 to 128 letters, digits, dots, dashes, slashes or underscores',
  )
  .default('default');
const interval = z
  .string()
  .regex(INTERVAL, 'must be a whole number and a unit, such as 90m, 25h or 7d')
  .transform(parseInterval)
  .optional();
const name = z.string().min(1).max(1000);
const text = z.string().trim().min(1).max(2000);
const object = { kind: name, namespace: name.optional(), name };

export const removal = z.strictObject({
  system,
  workspace,
  force: z.stringbool().optional(),
});

export const terraformQuery = z.strictObject({
  workspace,
  interval,
  advisory: z.stringbool().optional(),
});

const finding = z.strictObject({
  resource: z.strictObject(object),
  path: z
    .array(z.union([z.string().max(1000), z.int().min(0)]))
    .max(REPORT_LIMITS.nesting)
    .default([]),
  type: z
    .enum(['changed', 'added', 'removed', 'missing', 'extraneous', 'unmanaged'])
    .default('changed'),
  cause: z
    .enum(['live-edit', 'git-change', 'controller', 'unknown'])
    .default('live-edit'),
  desired: z.unknown().optional(),
  live: z.unknown().optional(),
  sensitive: z.boolean().optional(),
  masked: z.boolean().optional(),
  fingerprint: name.optional(),
  manager: name.optional(),
  detail: text.optional(),
});

// Strict, and `findings` has no default: a misspelt key must not read as "no drift".
const reportBody = z.strictObject({
  system,
  workspace,
  interval,
  advisory: z.boolean().optional(),
  error: text.optional(),
  objectCount: z.int().min(0).optional(),
  findings: z
    .array(finding)
    .max(
      REPORT_LIMITS.findings,
      `must hold at most ${REPORT_LIMITS.findings} findings`,
    ),
});

export type Removal = z.output<typeof removal>;
export type TargetKey = Omit<Removal, 'force'>;
export type TerraformQuery = z.output<typeof terraformQuery>;
export type ReportBody = z.output<typeof reportBody>;

export function parseReportBody(bytes: Buffer): ReportBody {
  let body: unknown;
  try {
    body = JSON.parse(decodeText(bytes, 'body'));
  } catch {
    // The parser's message quotes the text, which may be a secret.
    throw new InputError('The body is not JSON, or is cut short');
  }
  if (isNestedTooDeeply(body))
    throw new InputError(
      `The body is nested more than ${REPORT_LIMITS.nesting} levels deep`,
    );
  return parse(reportBody, body);
}
