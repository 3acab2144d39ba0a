import type { Entity } from '@backstage/catalog-model';
import {
  type ApplicationQuery,
  type Json,
  get,
  getString,
  messageOf,
  parseLabelSelector,
} from 'backstage-plugin-drift-engine';
import { TargetError } from 'backstage-plugin-drift-node';

const NAME = 'argocd/app-name';
const SELECTOR = 'argocd/app-selector';
const PROJECT = 'argocd/project-name';
const KUBERNETES_ID = 'backstage.io/kubernetes-id';

export const ARGO_ANNOTATIONS = [NAME, SELECTOR, PROJECT];

const annotation = ({ metadata }: Entity, key: string) =>
  metadata.annotations?.[key]?.trim() || undefined;

export function readQuery(
  entity: Entity,
): ApplicationQuery & { instances?: string[] } {
  const [name, selector, project] = ARGO_ANNOTATIONS.map(key =>
    annotation(entity, key),
  );
  if (name && selector)
    throw new TargetError(`Set ${NAME} or ${SELECTOR}, not both`);
  if (!name && !selector && !project)
    throw new TargetError(
      `One of ${ARGO_ANNOTATIONS.join(', ')} needs a value`,
    );
  const namespace = annotation(entity, 'argocd/app-namespace');
  if (namespace && !/^[a-z0-9-]{1,63}$/.test(namespace))
    throw new TargetError('argocd/app-namespace is not a valid namespace name');
  const instances = annotation(entity, 'argocd/instance-name')
    ?.split(',')
    .map(instance => instance.trim())
    .filter(Boolean);
  return { name, selector, project, namespace, instances };
}

export type Selector = (object: Json | undefined) => boolean;

/** For a selector from an entity's annotations, whose faults are the entity's and not a source's. */
export function parseSelector(selector: string): Selector {
  try {
    const matches = parseLabelSelector(selector);
    return object => matches(get(object, 'metadata', 'labels'));
  } catch (error) {
    throw new TargetError(messageOf(error));
  }
}

export function matcherFor({
  name,
  selector,
  project,
  namespace,
}: ApplicationQuery): (app: Json) => boolean {
  const hasLabels = selector ? parseSelector(selector) : () => true;
  return app =>
    (!name || name === getString(app, 'metadata', 'name')) &&
    (!namespace || namespace === getString(app, 'metadata', 'namespace')) &&
    (!project || project === getString(app, 'spec', 'project')) &&
    hasLabels(app);
}

export const readCluster = (entity: Entity) =>
  annotation(entity, 'backstage.io/kubernetes-cluster');

/** The label selector for the entity's own objects. */
export function readObjectSelector(entity: Entity): string | undefined {
  const id = annotation(entity, KUBERNETES_ID);
  return (
    annotation(entity, 'backstage.io/kubernetes-label-selector') ??
    (id && `${KUBERNETES_ID}=${id}`)
  );
}
