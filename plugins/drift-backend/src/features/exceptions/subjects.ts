import { ConflictError, InputError } from '@backstage/errors';
import type { HandOverRule } from 'backstage-plugin-drift-common';
import type { StoredException } from '../../model/exceptions/exception';
import { handsOver } from '../../model/exceptions/handOver';
import { type StoredFinding, nameOf, withoutHash } from '../../model/finding';
import { namespaceOf } from '../../model/scopes/coverage';
import type { Place } from '../../model/scopes/places';
import type { StoredTarget } from '../../model/target';
import type { ExceptionBody } from './requests';

const MOST_FINDINGS_QUOTED = 200;

/** What an exception is about. */
export type Subject = Pick<
  StoredException,
  'findings' | 'places' | 'handOver' | 'target'
>;

interface Stored {
  entityRef: string;
  targets: StoredTarget[];
  findings: StoredFinding[];
}

const pinned = ({ id, target, liveHash, difference }: StoredFinding) => ({
  id,
  target,
  liveHash,
  difference,
});

export function subjectOf(request: ExceptionBody, stored: Stored): Subject {
  if (request.kind === 'hand-over') return handedOver(request.handOver, stored);
  if (request.kind === 'pause') return paused(request.target, stored);
  return accepted(request, stored);
}

function accepted(
  { findingIds, seen }: Extract<ExceptionBody, { findingIds: string[] }>,
  { entityRef, targets, findings }: Stored,
): Subject {
  const places: Place[] = [];
  const requested = [...new Set(findingIds)].map(id => {
    const finding = findings.find(candidate => candidate.id === id);
    const target = targets.find(({ name }) => name === finding?.target);
    if (!finding || !target)
      throw new InputError(
        `findingIds: ${entityRef} has no finding ${JSON.stringify(id)}; it may have been resolved`,
      );
    if ((seen?.[id] ?? finding.changedAt) !== finding.changedAt)
      throw new ConflictError(
        `${nameOf(finding)} has changed since you looked at it`,
      );
    const { resource } = finding.difference;
    places.push({
      target: target.name,
      cluster: target.description.cluster,
      namespace: namespaceOf(resource),
      kind: resource.kind,
    });
    return pinned(finding);
  });
  return { findings: requested, places };
}

export function handedOver(rule: HandOverRule, stored: Stored): Subject {
  const { description } = watchedTarget('handOver.target', rule.target, stored);
  const namespace = rule.namespace ?? description.namespace;
  const handOver = { ...rule, namespace };
  const { target, kind } = rule;
  return {
    handOver,
    findings: stored.findings
      .filter(finding => handsOver(handOver, withoutHash(finding)))
      .slice(0, MOST_FINDINGS_QUOTED)
      .map(pinned),
    places: [{ target, cluster: description.cluster, namespace, kind }],
  };
}

function paused(target: string, stored: Stored): Subject {
  const places = placesOf(watchedTarget('target', target, stored));
  return { target, findings: [], places };
}

/** One for each namespace that the target has objects in. */
export function placesOf({ name, description, result }: StoredTarget): Place[] {
  const used = (result?.inventory?.objects ?? []).flatMap(
    resource => namespaceOf(resource) ?? [],
  );
  return [...new Set([description.namespace, ...used])].map(namespace => ({
    target: name,
    cluster: description.cluster,
    namespace,
  }));
}

function watchedTarget(
  key: string,
  name: string,
  { entityRef, targets }: Stored,
): StoredTarget {
  const watched = targets.filter(({ description }) => description.cluster);
  const target = watched.find(candidate => candidate.name === name);
  if (target) return target;
  const names = watched.map(candidate => candidate.name).join(', ') || 'none';
  throw new InputError(
    `${key}: ${entityRef} has no target ${JSON.stringify(name)} in a cluster. It has: ${names}`,
  );
}
