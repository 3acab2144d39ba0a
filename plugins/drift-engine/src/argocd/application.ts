import { z } from 'zod';
import { SourceError } from '../model/errors';
import type { ResourceRef } from '../model/manifest';
import type { DesiredState } from '../sources/desiredState';
import { parseOptions } from './parse';

/**
 * How a destination names the cluster that Argo CD runs in.
 *
 * @public
 */
export const IN_CLUSTER = {
  server: 'https://kubernetes.default.svc',
  name: 'in-cluster',
};

/** @public */
export const APPLICATION_TYPE = {
  apiVersion: 'argoproj.io/v1alpha1',
  kind: 'Application',
};

const text = z.string().optional();
const flag = z.boolean().optional();
const texts = z.array(z.string()).optional();

// The options are checked by whoever renders: Argo CD knows more of them than we do.
const source = z.looseObject({
  repoURL: z.string(),
  path: text,
  chart: text,
  targetRevision: text,
  ref: text,
});

export const ignoredFields = z.strictObject({
  jsonPointers: texts,
  jqPathExpressions: texts,
  managedFieldsManagers: texts,
});

const revisions = { revision: text, revisions: texts };
const deployment = z.object({
  ...revisions,
  // Beside `sources`, Argo CD writes a `source` with an empty URL.
  source: source.optional(),
  sources: z.array(source).optional(),
});

const destination = z.object({ server: text, name: text, namespace: text });

const application = z.object({
  metadata: z.object({
    name: z.string(),
    namespace: z.string(),
    uid: text,
    annotations: z.record(z.string(), z.string()).optional(),
    managedFields: z
      .array(
        z.object({
          manager: text,
          fieldsV1: z.unknown().optional(),
        }),
      )
      .optional(),
  }),
  spec: z.strictObject({
    project: text,
    destination: destination.strict(),
    source: source.optional(),
    sources: z.array(source).optional(),
    sourceHydrator: z
      .object({
        drySource: z.object({ repoURL: z.string() }),
        syncSource: z.strictObject({
          repoURL: text,
          path: z.string(),
          targetBranch: z.string(),
        }),
      })
      .optional(),
    ignoreDifferences: z
      .array(
        ignoredFields.extend({
          group: text,
          kind: z.string(),
          name: text,
          namespace: text,
        }),
      )
      .optional(),
    syncPolicy: z
      .object({
        automated: z
          .object({ enabled: flag, prune: flag, selfHeal: flag })
          .nullish(),
        syncOptions: texts,
        managedNamespaceMetadata: z.unknown().optional(),
      })
      .nullish(),
    info: z.unknown().optional(),
    revisionHistoryLimit: z.unknown().optional(),
  }),
  status: z
    .object({
      controllerNamespace: text,
      reconciledAt: text,
      resourceHealthSource: text,
      sourceType: text,
      sourceTypes: texts,
      sync: z
        .object({
          status: text,
          ...revisions,
          comparedTo: deployment.extend({ destination }).optional(),
        })
        .optional(),
      health: z.object({ status: text }).optional(),
      conditions: z.array(z.object({ type: text, message: text })).optional(),
      history: z.array(deployment).optional(),
      operationState: z
        .object({
          phase: text,
          operation: z
            .object({
              sync: z
                .object({
                  dryRun: flag,
                  resources: z.array(z.unknown()).optional(),
                })
                .optional(),
            })
            .optional(),
          syncResult: deployment.optional(),
        })
        .optional(),
      resources: z
        .array(
          z.object({
            group: text,
            version: text,
            kind: z.string(),
            namespace: text,
            name: z.string(),
            hook: flag,
            requiresPruning: flag,
            health: z.object({ status: text, message: text }).optional(),
            status: text,
          }),
        )
        .optional(),
    })
    .default({}),
});

/** @public */
export type Application = z.infer<typeof application>;
export type ApplicationSource = z.infer<typeof source>;

/** @public */
export const parseApplication = (value: unknown): Application =>
  parseOptions(application, value, '');

/** Each source, with the place in the Application that errors should name. */
export function sourcesOf({
  spec,
}: Application): Array<{ source: ApplicationSource; at: string }> {
  if (spec.sourceHydrator) {
    const { drySource, syncSource } = spec.sourceHydrator;
    const hydrated = {
      repoURL: syncSource.repoURL || drySource.repoURL,
      path: syncSource.path,
      targetRevision: syncSource.targetBranch,
    };
    return [{ source: hydrated, at: 'spec.sourceHydrator.syncSource' }];
  }
  if (spec.sources?.length)
    return spec.sources.map((item, index) => ({
      source: item,
      at: `spec.sources.${index}`,
    }));
  if (!spec.source) throw new SourceError('The Application has no source');
  return [{ source: spec.source, at: 'spec.source' }];
}

export const isGit = ({ chart, repoURL }: ApplicationSource) =>
  !chart && !repoURL.startsWith('oci://');

/** Argo CD writes the registry of an OCI chart without a scheme. */
export const repositoryOf = ({ chart, repoURL }: ApplicationSource) =>
  chart && !repoURL.includes('://') ? `oci://${repoURL}` : repoURL;

export const shownRepositoryOf = (one: ApplicationSource) =>
  repositoryOf(one).replace(/\/\/[^/]*@/, '//');

/** The source whose revision stands for the target: the first in Git, if there is one. */
export const leadingIndex = (app: Application) =>
  Math.max(
    0,
    sourcesOf(app).findIndex(item => isGit(item.source)),
  );

/** What an Application declares, and the revision of each of its sources. */
export interface RenderedApplication {
  desired: DesiredState;
  revisions: Array<{ revision?: string; revisionUrl?: string }>;
}

/** By the index of the source. */
export const revisionsIn = (
  record: { revision?: string; revisions?: string[] } | undefined,
) => (record?.revisions?.length ? record.revisions : [record?.revision]);

export const namespaceOf = ({ spec }: Application) =>
  spec.destination.namespace || 'default';

/** The name under which Argo CD tracks the Application's objects. */
export function instanceNameOf({
  metadata: { name, namespace },
  status,
}: Application): string {
  return (status.controllerNamespace ?? namespace) === namespace
    ? name
    : `${namespace}_${name}`;
}

export function inventoryOf({
  status,
}: Application): ResourceRef[] | undefined {
  return status.resources
    ?.filter(({ hook }) => !hook)
    .map(({ group, version = 'v1', kind, namespace, name }) => ({
      apiVersion: group ? `${group}/${version}` : version,
      kind,
      ...(namespace && { namespace }),
      name,
    }));
}

/**
 * Where an Application reads and deploys, as far as the object itself tells.
 *
 * @public
 */
export function summarizeApplication(app: Application) {
  const sources = sourcesOf(app).map(item => item.source);
  const leading = sources[leadingIndex(app)];
  return {
    namespace: namespaceOf(app),
    /** The one whose revision stands for the whole, without credentials. */
    source: {
      repository: shownRepositoryOf(leading),
      path: leading.chart || leading.path || '.',
      ref: leading.targetRevision || undefined,
    },
    repositories: sources.map(repositoryOf),
    gitRefs: sources
      .filter(isGit)
      .map(({ targetRevision }) => targetRevision || 'HEAD'),
    inventory: inventoryOf(app),
  };
}
