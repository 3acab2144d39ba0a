import { InputError } from '@backstage/errors';
import {
  type Finding,
  type Json,
  type Report,
  type ScreeningOptions,
  formatPath,
  hideInText,
  leavesOf,
  resourceKey,
  screenFindings,
} from 'backstage-plugin-drift-engine';
import type { ReportBody } from './reportRequests';

const hide = (value: unknown) => (value === undefined ? value : '(hidden)');

function toFinding(
  system: string,
  given: ReportBody['findings'][number],
): Finding {
  const { resource, sensitive, fingerprint, ...rest } = given;
  return {
    ...rest,
    resource: { apiVersion: system, ...resource },
    field: formatPath(rest.path),
    // Screening replaces this with a keyed hash of it.
    liveHash: sensitive
      ? JSON.stringify([rest.live, fingerprint])
      : fingerprint,
    ...(sensitive && {
      desired: hide(rest.desired),
      live: hide(rest.live),
      masked: true,
      detail: leavesOf([rest.desired, rest.live] as Json).some(text =>
        rest.detail?.includes(text),
      )
        ? undefined
        : rest.detail,
    }),
  };
}

function refuseRepeats(findings: Finding[]): void {
  const seen = new Map<string, number>();
  for (const [index, { resource, field }] of findings.entries()) {
    const key = `${resourceKey(resource)} ${field}`;
    if (seen.has(key))
      throw new InputError(
        `findings.${index}: has the same resource and path as findings.${seen.get(key)}`,
      );
    seen.set(key, index);
  }
}

/** Brings any system's report into the form that a Terraform plan is read to. */
export function readReport(
  body: ReportBody,
  options: ScreeningOptions,
): Omit<Report, 'sync'> {
  const given = body.findings.map(finding => toFinding(body.system, finding));
  refuseRepeats(given);
  const { findings, ignored } = screenFindings(given, options);
  return {
    findings,
    ignored,
    ownedByOthers: [],
    notCompared: [],
    errors: body.error ? [hideInText(body.error)] : [],
    objectCount: body.objectCount ?? 0,
  };
}
