import { loadAll } from 'js-yaml';
import { z } from 'zod';
import { SourceError } from '../model/errors';
import { type Json, getString } from '../model/json';
import { groupOf } from '../model/manifest';
import type { DeclaredObject } from '../sources/desiredState';
import { type Application, IN_CLUSTER } from './application';
import { compileGlob } from './glob';
import { parseOptions, unsupported } from './parse';

const patterns = z.array(z.string()).nullish();
const filters = z.array(
  z.object({ apiGroups: patterns, kinds: patterns, clusters: patterns }),
);

function anyOf(list: z.infer<typeof patterns>): (text: string) => boolean {
  const globs = (list?.length ? list : ['*']).map(item => compileGlob(item));
  return text => globs.some(glob => glob.test(text));
}

function readFilters(
  argoConfig: Json | undefined,
  key: string,
  server: string | undefined,
) {
  const at = `argocd-cm ${key}`;
  let written: unknown;
  try {
    [written] = loadAll(getString(argoConfig, key) ?? '');
  } catch {
    throw new SourceError(`${at} is not valid YAML`);
  }
  return parseOptions(filters, written ?? [], at).map(
    ({ apiGroups, kinds, clusters }) => {
      const [hasGroup, hasKind, hasServer] = [apiGroups, kinds, clusters].map(
        anyOf,
      );
      return {
        hasType: ({ manifest }: DeclaredObject) =>
          hasGroup(groupOf(manifest.apiVersion)) && hasKind(manifest.kind),
        hasCluster() {
          if (server) return hasServer(server);
          if (!clusters?.length || clusters.includes('*')) return true;
          throw unsupported(
            at,
            'it selects clusters by URL, and the destination is a name',
          );
        },
      };
    },
  );
}

/** Argo CD does not deploy the kinds that `argocd-cm` excludes, or does not include. */
export function withExclusions(
  objects: DeclaredObject[],
  { spec: { destination }, status }: Application,
  argoConfig: Json | undefined,
): DeclaredObject[] {
  const server =
    destination.name === IN_CLUSTER.name
      ? IN_CLUSTER.server
      : destination.server;
  const [exclusions, inclusions] = [
    'resource.exclusions',
    'resource.inclusions',
  ].map(key => readFilters(argoConfig, key, server));
  const reasonFor = (object: DeclaredObject) => {
    const isIn = (list: typeof exclusions) =>
      list.some(filter => filter.hasType(object) && filter.hasCluster());
    const { apiVersion, kind, metadata } = object.manifest;
    // This tells it even to one who may not read argocd-cm.
    const warning = `Resource ${groupOf(apiVersion)}/${kind} ${metadata.name} is excluded in the settings`;
    const isWarnedOf = status.conditions?.some(one => one.message === warning);
    if (isIn(exclusions) || (!argoConfig && isWarnedOf))
      return 'Argo CD does not manage this kind: it is in resource.exclusions of argocd-cm';
    return !isIn(inclusions) && inclusions.some(filter => filter.hasCluster())
      ? 'Argo CD does not manage this kind: it is not in resource.inclusions of argocd-cm'
      : undefined;
  };
  return objects.map(object => ({
    ...object,
    excluded: object.excluded ?? reasonFor(object),
  }));
}
