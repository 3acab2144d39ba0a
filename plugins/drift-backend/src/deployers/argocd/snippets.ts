import type { FieldPath } from 'backstage-plugin-drift-common';
import type { DeploymentAddress, HoldScope } from 'backstage-plugin-drift-node';
import {
  ignoreSnippet,
  pauseSnippet,
  selectorOf,
  specSnippet,
} from '../../model/exceptions/snippets';

export function argoCdSnippet(
  address: DeploymentAddress,
  scope: HoldScope,
): string | undefined {
  if (scope.type === 'deployment')
    return pauseSnippet(address, { syncPolicy: { automated: null } });
  // No rule covers a whole missing or extra object.
  const fields = scope.parts.filter(({ path }) => path.length);
  if (!fields.length) return undefined;
  return ignoreSnippet(address, {
    ignoreDifferences: fields.map(({ resource, path }) => ({
      ...selectorOf(resource),
      ...(scope.manager
        ? { managedFieldsManagers: [scope.manager] }
        : { jqPathExpressions: [toJq(path)] }),
    })),
    syncPolicy: { syncOptions: ['RespectIgnoreDifferences=true'] },
  });
}

export function applicationSetSnippet(set: string, name: string): string {
  return specSnippet(
    `ApplicationSet ${set}`,
    {
      ignoreApplicationDifferences: [
        { name, jsonPointers: ['/spec/syncPolicy'] },
      ],
    },
    'With this, Drift can push a pause.',
  );
}

function toJq(path: FieldPath): string {
  const steps = path.map(step => {
    if (typeof step === 'number') return `[${step}]`;
    if (typeof step === 'string')
      return /^[A-Za-z_]\w*$/.test(step)
        ? `.${step}`
        : `[${JSON.stringify(step)}]`;
    // Manifests often leave out a port's protocol.
    const [name, value] = Object.entries(step)[0];
    const key = name === 'value' ? '.' : `.${name}`;
    return `[] | select(${key} == ${JSON.stringify(value)}) | `;
  });
  return steps
    .join('')
    .replace(/ \| $/, '')
    .replace(/(^|\| )\[/g, '$1.[');
}
