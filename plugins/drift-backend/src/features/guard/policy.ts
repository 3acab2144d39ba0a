import {
  type ClusterClient,
  type Json,
  canonicalText,
  get,
  getList,
} from 'backstage-plugin-drift-engine';
import { createHash } from 'node:crypto';

const API = '/apis/admissionregistration.k8s.io/v1';
const APPLY = 'Apply deploy/guard.yaml.';

/** The start of the SHA-256 of each spec in deploy/guard.yaml, as a server stores it. A test holds them to the file. */
export const SHIPPED: Record<string, Record<string, string>> = {
  validatingadmissionpolicies: {
    'drift-guard': '8b3b67145ce13c1b',
    'drift-guard-probe': '4600663c8d872cdf',
  },
  validatingadmissionpolicybindings: {
    'drift-guard-warn': 'bd0af64f6ce64ab2',
    'drift-guard-deny': '881c6c3ce9d7683a',
    'drift-guard-probe': '635054b646e99d1f',
  },
};

export const digestOf = (object: Json) =>
  createHash('sha256')
    .update(canonicalText(get(object, 'spec') ?? null))
    .digest('hex')
    .slice(0, 16);

export interface PolicyCheck {
  /** Whether the cluster has the policy at all, bound or not. */
  exists: boolean;
  problem?: string;
}

/** Holds what the cluster has against what this release ships. */
export async function checkPolicy(client: ClusterClient): Promise<PolicyCheck> {
  const found = await Promise.all(
    Object.entries(SHIPPED).flatMap(([plural, digests]) =>
      Object.entries(digests).map(async ([name, digest]) => {
        const list = await client.get(
          `${API}/${plural}?fieldSelector=metadata.name%3D${name}`,
        );
        const [object] = getList(list, 'items');
        return { name, object, isSame: object && digestOf(object) === digest };
      }),
    ),
  );
  const exists = Boolean(found[0].object);
  const lacking = found.find(({ object }) => !object);
  if (lacking)
    return {
      exists,
      problem: `The policy is missing: cluster ${client.name} lacks ${lacking.name}. ${APPLY}`,
    };
  const other = found.find(({ isSame }) => !isSame);
  return {
    exists,
    problem:
      other &&
      `The policy is out of date: ${other.name} in cluster ${client.name} is not this release’s. ${APPLY}`,
  };
}
