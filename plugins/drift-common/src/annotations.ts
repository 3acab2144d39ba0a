/**
 * The folder or file with an entity's manifests, in the repository that holds
 * its `catalog-info.yaml`. A path that starts with `./` or `../` is relative to
 * that file; any other is relative to the repository's root.
 *
 * @public
 */
export const DRIFT_PATH_ANNOTATION = 'drift/path';

/**
 * A YAML list of `{ name, path, cluster, namespace, repository, ref }`, one
 * item per environment.
 *
 * @public
 */
export const DRIFT_TARGETS_ANNOTATION = 'drift/targets';

/**
 * The label of a Namespace that names the group whose entities may read it.
 *
 * @public
 */
export const DRIFT_OWNER_LABEL = 'drift/owner';
