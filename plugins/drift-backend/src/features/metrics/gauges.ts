import type { Finding, Target } from 'backstage-plugin-drift-common';
import type { StoredException } from '../../model/exceptions/exception';
import { driftingSince } from '../../model/status/summary';
import type { FleetMember } from '../../services/Fleet';

export interface Snapshot {
  now: number;
  members: FleetMember[];
  exceptions: StoredException[];
}

export interface Sample {
  value: number;
  labels: Record<string, string>;
}

export interface Gauge {
  name: string;
  description: string;
  /** How samples with the same labels become one. */
  combine(a: number, b: number): number;
  read(snapshot: Snapshot): Sample[];
}

interface Placed {
  team: string;
  cluster: string;
  target: Target;
  findings: Finding[];
}

const sum = (a: number, b: number) => a + b;

export const teamOf = (owner: string | undefined) => owner ?? 'none';

const targetsOf = ({ members }: Snapshot): Placed[] =>
  members.flatMap(({ owners, targets, findings }) =>
    targets.map(target => ({
      team: teamOf(owners[0]),
      cluster: target.cluster ?? 'none',
      target,
      findings: findings.filter(finding => finding.target === target.name),
    })),
  );

const secondsSince = (time: string | undefined, now: number) =>
  time ? Math.max(0, Math.round((now - Date.parse(time)) / 1000)) : 0;

/** No label names an entity, so the number of series does not grow with the catalog. */
export const GAUGES: Gauge[] = [
  {
    name: 'drift.findings',
    description: 'Open findings',
    combine: sum,
    read: snapshot =>
      targetsOf(snapshot).flatMap(({ team, findings }) =>
        findings.map(({ type, cause, exceptionId }) => ({
          value: 1,
          labels: { team, type, cause, excepted: String(!!exceptionId) },
        })),
      ),
  },
  {
    name: 'drift.oldest_finding.age_seconds',
    description: 'Age of the oldest drift without an exception',
    combine: Math.max,
    read: snapshot =>
      targetsOf(snapshot).map(({ team, target, findings }) => ({
        value: target.advisory
          ? 0
          : secondsSince(driftingSince(findings), snapshot.now),
        labels: { team },
      })),
  },
  {
    name: 'drift.targets',
    description: 'Targets by sync status',
    combine: sum,
    read: snapshot =>
      targetsOf(snapshot).map(({ team, cluster, target: { sync } }) => ({
        value: 1,
        labels: { team, cluster, sync },
      })),
  },
  {
    name: 'drift.targets.over_budget',
    description: 'Targets that have been out of sync past their budget',
    combine: sum,
    read: snapshot =>
      targetsOf(snapshot).map(({ team, cluster, target }) => ({
        value: target.overBudget ? 1 : 0,
        labels: { team, cluster },
      })),
  },
  {
    name: 'drift.targets.stale',
    description: 'Targets whose checks or reports have stopped coming',
    combine: sum,
    read: snapshot =>
      targetsOf(snapshot).map(({ cluster, target }) => ({
        value: target.problem?.type === 'stale' ? 1 : 0,
        labels: { cluster },
      })),
  },
  {
    name: 'drift.cluster.staleness_seconds',
    description: 'Time since any target in the cluster had a good check',
    combine: Math.min,
    read: snapshot =>
      targetsOf(snapshot).flatMap(({ cluster, target }) => {
        const { problem, lastGood, checkedAt, report } = target;
        const good = problem ? lastGood?.checkedAt : checkedAt;
        return good && target.cluster && !report
          ? { value: secondsSince(good, snapshot.now), labels: { cluster } }
          : [];
      }),
  },
  {
    name: 'drift.exceptions',
    description: 'Exceptions that are pending or in force',
    combine: sum,
    read({ members, exceptions }) {
      const teams = new Map(
        members.map(({ entityRef, owners }) => [entityRef, owners[0]]),
      );
      return exceptions.map(({ entityRef, kind, state }) => ({
        value: 1,
        labels: { team: teamOf(teams.get(entityRef)), kind, state },
      }));
    },
  },
];
