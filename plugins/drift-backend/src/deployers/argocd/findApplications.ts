import { type Entity, stringifyEntityRef } from '@backstage/catalog-model';
import type { ScmIntegrationRegistry } from '@backstage/integration';
import {
  type Json,
  type Application,
  ClusterError,
  SourceError,
  getString,
  parseApplication,
  summarizeApplication,
} from 'backstage-plugin-drift-engine';
import {
  type FoundTargets,
  type SourceTarget,
  TargetError,
} from 'backstage-plugin-drift-node';
import { locationOf } from '../../model/scopes/location';
import type { Scope } from '../../model/scopes/scopes';
import type { Shares } from './Shares';
import { accessTo } from './access';
import { matcherFor, readObjectSelector, readQuery } from './annotations';
import { resolveDestination } from './destination';
import type { Home } from './homes';
import type { ArgoSettings } from './settings';

export interface ArgoSpec {
  entityRef: string;
  home: string;
  namespace: string;
  name: string;
}

const NARROWING =
  'An admin can list the clusters that hold Applications in drift.argocd.clusters';

function explain(error: unknown): string {
  if (
    error instanceof SourceError ||
    error instanceof ClusterError ||
    error instanceof TargetError
  )
    return error.message;
  throw error;
}

/** `onFound` may refuse it too. */
export async function targetOf(
  object: Json,
  {
    home,
    settings,
    clusterNames,
    entityRef,
  }: {
    home: Home;
    settings: ArgoSettings;
    clusterNames: string[];
    entityRef: string;
  },
  onFound?: (app: Application, target: SourceTarget<ArgoSpec>) => void,
): Promise<FoundTargets<ArgoSpec>['targets'][number]> {
  const [name, namespace] = ['name', 'namespace'].map(
    key => getString(object, 'metadata', key) ?? '',
  );
  const prefix = namespace === 'argocd' ? '' : `${namespace}_`;
  const targetName = `${prefix}${name}@${home.name.replaceAll(':', '-')}`;
  try {
    const app = parseApplication(object);
    const summary = summarizeApplication(app);
    const target = {
      name: targetName,
      cluster: await resolveDestination(app, home, settings, clusterNames),
      namespace: summary.namespace,
      source: summary.source,
      spec: { entityRef, home: home.name, namespace, name },
    };
    onFound?.(app, target);
    return target;
  } catch (error) {
    return { name: targetName, fault: explain(error) };
  }
}

/** One target for each Application that the entity's annotations name. */
export async function findApplications(
  entity: Entity,
  {
    homes,
    settings,
    scopes,
    integrations,
    shares,
    clusterNames,
  }: {
    homes: Home[];
    settings: ArgoSettings;
    scopes: Scope[];
    integrations: ScmIntegrationRegistry;
    shares: Shares;
    clusterNames: string[];
  },
): Promise<FoundTargets<ArgoSpec>> {
  const entityRef = stringifyEntityRef(entity);
  const query = readQuery(entity);
  const matches = matcherFor(query);
  // Only the API has instances; a portal without it may still carry the annotation.
  const instances = settings.instances.length ? query.instances : undefined;
  const problems = (instances ?? [])
    .filter(name => !homes.some(home => home.name === name))
    .map(name => `argocd.appLocatorMethods has no instance named ${name}`);
  const hints = new Set<string>();

  const toTarget = (home: Home, object: Json) =>
    targetOf(
      object,
      { home, settings, clusterNames, entityRef },
      (app, { name, cluster }) =>
        shares.claim(name, entityRef, {
          selector: readObjectSelector(entity),
          mayRead: accessTo(app, scopes, integrations, {
            location: locationOf(entity),
            cluster,
          }),
        }),
    );

  const found = await Promise.all(
    homes
      .filter(({ name }) => instances?.includes(name) ?? true)
      .map(async home => {
        const objects = await home.list(query).catch(error => {
          problems.push(explain(error));
          if (!home.api) hints.add(NARROWING);
          return [];
        });
        return Promise.all(
          objects.filter(matches).map(object => toTarget(home, object)),
        );
      }),
  );
  const targets = found.flat().sort((a, b) => a.name.localeCompare(b.name));
  if (!targets.length && !problems.length)
    problems.push(
      `No Argo CD Application matches ${query.name ?? query.selector ?? `project ${query.project}`}`,
    );
  return { targets, problems: [...problems.sort(), ...hints] };
}
