import { HIDDEN, Mask } from '../compare/mask';
import type { ComparisonSettings, ObjectSelector } from '../compare/settings';
import type { Comparison, Finding } from '../model/finding';
import { type Json, isEqual, isMap } from '../model/json';
import type { ResourceRef } from '../model/manifest';
import { isAtOrBelow, matchesWildcard } from '../model/wildcard';
import { fingerprint } from './fingerprint';
import { REPORT_LIMITS } from './parsePlan';

/** @public */
export interface ScreeningOptions {
  settings?: ComparisonSettings;
  /** With a key, each finding gets a `liveHash`. */
  hashKey?: string;
}

const CREDENTIAL =
  '(passw(or)?d|passphrase|secret|token|credential|(api|access|private|secret)[_.-]?key)s?';
const CREDENTIAL_NAME = new RegExp(`${CREDENTIAL}$`, 'i');
// Such as a line of Helm values or of a start-up script.
const CREDENTIAL_IN_TEXT = new RegExp(`${CREDENTIAL}["']?\\s*[:=]`, 'i');

function hideCredentials(
  value: Json | undefined,
  names: readonly unknown[],
): Json | undefined {
  if (value === undefined || value === null || typeof value === 'boolean')
    return value;
  if (
    names.some(name => typeof name === 'string' && CREDENTIAL_NAME.test(name))
  )
    return HIDDEN;
  if (Array.isArray(value))
    return value.map(item => hideCredentials(item, []) ?? null);
  if (!isMap(value))
    return CREDENTIAL_IN_TEXT.test(String(value)) ? HIDDEN : value;
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [
      key,
      hideCredentials(child, [key]),
    ]),
  );
}

function selects(selector: ObjectSelector, resource: ResourceRef): boolean {
  return (['kind', 'namespace', 'name'] as const).every(part =>
    matchesWildcard(selector[part] ?? '*', resource[part] ?? ''),
  );
}

function conceal(
  finding: Finding,
  { settings, hashKey }: ScreeningOptions,
): Finding {
  const { resource, path, field } = finding;
  const patterns = (settings?.mask ?? [])
    .filter(rule => selects(rule, resource))
    .map(rule => rule.path);
  const mask = new Mask(resource, patterns, [null]);
  const values = [finding.desired, finding.live] as Array<Json | undefined>;
  const [desired, live] = values.map(value => {
    const hidden = hideCredentials(value, path);
    const shown = mask.reveal(path, hidden);
    const isTooLong =
      JSON.stringify(shown.value ?? null).length >
      REPORT_LIMITS.valueCharacters;
    return {
      value: isTooLong ? '(too long to show)' : shown.value,
      masked: shown.masked || isTooLong || !isEqual(hidden, value),
    };
  });
  return {
    ...finding,
    desired: desired.value,
    live: live.value,
    ...((desired.masked || live.masked) && { masked: true }),
    liveHash: fingerprint(hashKey, [
      resource.name,
      field,
      finding.type,
      values[1],
      finding.liveHash,
    ]),
  };
}

/**
 * Prepares findings that another system made: hides what looks like a credential, and applies the
 * admin's masks and ignore rules. A given `liveHash` stands for parts that are already hidden.
 *
 * @public
 */
export function screenFindings(
  findings: Finding[],
  options: ScreeningOptions,
): Pick<Comparison, 'findings' | 'ignored'> {
  const result: Pick<Comparison, 'findings' | 'ignored'> = {
    findings: [],
    ignored: [],
  };
  for (const finding of findings) {
    const { liveHash, ...shown } = conceal(finding, options);
    const rule = options.settings?.ignore?.find(
      ({ path, manager, ...selector }) =>
        selects(selector, finding.resource) &&
        (!path || isAtOrBelow(path, finding.field)) &&
        (!manager ||
          (finding.manager && matchesWildcard(manager, finding.manager))),
    );
    if (rule) result.ignored.push({ ...shown, reason: rule.reason });
    else result.findings.push({ ...shown, liveHash });
  }
  return result;
}
