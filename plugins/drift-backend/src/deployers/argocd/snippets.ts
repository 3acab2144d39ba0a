import type { FieldPath } from 'backstage-plugin-drift-common';
import type { DeploymentAddress, HoldScope } from 'backstage-plugin-drift-node';
import {
  ignoreSnippet,
  pauseSnippet,
  selectorOf,
  specSnippet,
} from '../../util/snippets';

export const RESPECT_IGNORED = 'RespectIgnoreDifferences=true';

/** No rule covers a whole missing or extra object. */
export const ignoreRulesFor = ({ parts = [], manager }: HoldScope) =>
  parts
    .filter(({ path }) => path.length || manager)
    .map(({ resource, path }) => ({
      ...selectorOf(resource),
      ...(manager
        ? { managedFieldsManagers: [manager] }
        : { jqPathExpressions: [toJq(path)] }),
    }));

export function argoCdSnippet(
  address: DeploymentAddress,
  scope: HoldScope,
): string | undefined {
  if (!scope.parts)
    return pauseSnippet(address, { syncPolicy: { automated: null } });
  const ignoreDifferences = ignoreRulesFor(scope);
  if (!ignoreDifferences.length) return undefined;
  return ignoreSnippet(address, {
    ignoreDifferences,
    syncPolicy: { syncOptions: [RESPECT_IGNORED] },
  });
}

export function applicationSetSnippet(set: string, name: string): string {
  const jsonPointers = ['/spec/syncPolicy', '/spec/ignoreDifferences'];
  return specSnippet(
    `ApplicationSet ${set}`,
    { ignoreApplicationDifferences: [{ name, jsonPointers }] },
    'With this, Drift can hold the Application.',
  );
}

function toJq(path: FieldPath): string {
  const steps = path.map(step => {
    if (typeof step === 'number') return `[${step}]`;
    if (typeof step === 'string')
      return /^[A-Za-z_]\w*$/.test(step)
        ? `.${step}`
        : `[${JSON.stringify(step)}]`;
    // Manifests often leave out a port's protocol, so the first key alone counts.
    const [name, value] = Object.entries(step)[0] ?? [];
    if (!name) return '[]? | ';
    const key = name === 'value' ? '.' : toJq([name]);
    return `[]? | select(${key} == ${JSON.stringify(value)}) | `;
  });
  return steps
    .join('')
    .replace(/ \| $/, '')
    .replace(/(^|\| )\[/g, '$1.[');
}
