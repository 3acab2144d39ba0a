import type { Deployer } from 'backstage-plugin-drift-common';
import type { Application } from './application';
import type { IgnoreRule } from './ignore/ignoreRules';

const BLIND_SPOTS =
  'Argo CD compares the fields that Git declares or that it applied before, so it overlooks what was added in the cluster, such as an env var, a sidecar or a port. It also polls Git, so it may not have seen the newest commit.';

export const isPaused = ({ metadata }: Application) =>
  metadata.annotations?.['argocd.argoproj.io/skip-reconcile'] === 'true';

export function describeDeployer(
  app: Application,
  rules: IgnoreRule[],
  baseUrl: string | undefined,
): Deployer {
  const { name, namespace } = app.metadata;
  const { automated, syncOptions = [] } = app.spec.syncPolicy ?? {};
  const isAutomated = Boolean(automated) && automated?.enabled !== false;
  const setting = (label: string, isOn: boolean | undefined) => ({
    name: label,
    value: isOn ? 'on' : 'off',
  });
  return {
    name: 'Argo CD',
    object: `Application ${namespace}/${name}`,
    url: baseUrl?.match(/^https?:\/\//)
      ? `${baseUrl.replace(/(?<!\/)\/+$/, '')}/applications/${namespace}/${name}`
      : undefined,
    sync: app.status.sync?.status,
    health: app.status.health?.status,
    settings: [
      setting('Auto-sync', isAutomated),
      setting('Self-heal', isAutomated && automated?.selfHeal),
      setting('Prune', isAutomated && automated?.prune),
      ...(rules.length
        ? [
            setting(
              'Sync keeps ignored fields',
              syncOptions.includes('RespectIgnoreDifferences=true'),
            ),
          ]
        : []),
      ...(isPaused(app) ? [setting('Reconciliation', false)] : []),
    ],
    blindSpots: isPaused(app)
      ? 'Argo CD does not reconcile this Application, so its status is frozen.'
      : BLIND_SPOTS,
    ignoreRules: rules.map(({ description, broad }) => ({
      description,
      broad,
    })),
  };
}
