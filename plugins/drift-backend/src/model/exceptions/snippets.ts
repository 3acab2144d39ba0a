import type {
  DriftException,
  FieldPath,
  ResourceRef,
} from 'backstage-plugin-drift-common';
import { formatResource, groupOf } from 'backstage-plugin-drift-engine';
import { dump } from 'js-yaml';
import type { DeployerAddress } from '../pushedPause';
import { isArgo } from '../pushedPause';

const inObject = (object: string, spec: object, remark = '') =>
  `# In ${object}.${remark}\n${dump({ spec }, { lineWidth: -1 })}`;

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

/** A JSON pointer cannot name an item by its key, so it ends at the list. */
function toPointer(path: FieldPath): string {
  const keyed = path.findIndex(step => typeof step === 'object');
  return path
    .slice(0, keyed < 0 ? undefined : keyed)
    .map(step => `/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`)
    .join('');
}

const selectorOf = ({ apiVersion, kind, namespace, name }: ResourceRef) => ({
  group: groupOf(apiVersion),
  kind,
  ...(namespace && { namespace }),
  name,
});

export function pauseSnippet(address: DeployerAddress): string {
  const remark = ' Take it out again when the pause ends.';
  const spec = isArgo(address)
    ? { syncPolicy: { automated: null } }
    : { suspend: true };
  return inObject(formatResource(address), spec, remark);
}

export function applicationSetSnippet(set: string, name: string): string {
  return inObject(
    `ApplicationSet ${set}`,
    {
      ignoreApplicationDifferences: [
        { name, jsonPointers: ['/spec/syncPolicy'] },
      ],
    },
    ' With this, Drift can push a pause.',
  );
}

/** The deployer's own rule for what an exception covers. No rule covers a whole missing or extra object. */
export function ignoreSnippet(
  address: DeployerAddress,
  { findings, handOver }: DriftException,
): string | undefined {
  const fields = findings.filter(({ path }) => path.length);
  if (!fields.length) return undefined;
  const object = formatResource(address);
  const remark = ' It has no end: take it out when the exception ends.';
  if (isArgo(address)) {
    const ignoreDifferences = fields.map(({ resource, path }) => ({
      ...selectorOf(resource),
      ...(handOver && !handOver.path
        ? { managedFieldsManagers: [handOver.manager] }
        : { jqPathExpressions: [toJq(path)] }),
    }));
    const syncPolicy = { syncOptions: ['RespectIgnoreDifferences=true'] };
    return inObject(object, { ignoreDifferences, syncPolicy }, remark);
  }
  const ignore = fields.map(({ resource, path }) => ({
    paths: [toPointer(path)],
    target: selectorOf(resource),
  }));
  const spec =
    address.kind === 'HelmRelease'
      ? { driftDetection: { ignore } }
      : { ignore };
  const isWider = fields.some(({ path }) =>
    path.some(step => typeof step === 'object'),
  );
  const warning = isWider
    ? "\n# Flux names list items by index: add the item's, or the whole list is ignored."
    : '';
  return inObject(object, spec, remark + warning);
}
