import type { Difference, ResourceRef } from 'backstage-plugin-drift-common';

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export function resourceLabel({ kind, namespace, name }: ResourceRef): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

export function fieldLabel({
  resource,
  field,
}: {
  resource: ResourceRef;
  field?: string;
}): string {
  return field
    ? `${resourceLabel(resource)}: ${field}`
    : resourceLabel(resource);
}

export const TYPE_LABELS: Record<Difference['type'], string> = {
  changed: 'Changed',
  added: 'Added',
  removed: 'Removed',
  missing: 'Missing',
  extraneous: 'Extraneous',
  unmanaged: 'Unmanaged',
};

export const CAUSE_LABELS: Record<Difference['cause'], string> = {
  'live-edit': 'edited in the cluster',
  'git-change': 'changed in Git, not deployed',
  controller: 'changed by a controller',
  unknown: 'unknown',
};

/** What a finding about a whole object means. */
export const OBJECT_EXPLANATIONS: Partial<Record<Difference['type'], string>> =
  {
    missing: 'In Git, but not in the cluster',
    extraneous: 'Dropped from Git, but still in the cluster',
    unmanaged: 'In the cluster, but in no source',
  };
