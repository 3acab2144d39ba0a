import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { ClusterError, messageOf, SourceError } from '../../model/errors';
import { type Json, getList, getString, isMap } from '../../model/json';
import { type Manifest, type ResourceRef, refOf } from '../../model/manifest';
import { mergePatch } from '../../repair/mergePatch';
import { CannotWrite } from '../../repair/ObjectWrite';
import { readWithinLimit } from '../../sources/stream';
import type { Application } from '../application';

const TIMEOUT_MS = 30_000;

/** @public */
export interface ArgoInstance {
  name: string;
  url: string;
  token?: string;
  username?: string;
  password?: string;
}

/** @public */
export interface ApplicationQuery {
  name?: string;
  selector?: string;
  project?: string;
  namespace?: string;
}

/** Argo CD answered, and not with success. */
class ArgoRefusal extends SourceError {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

const COLLECTIONS: Record<string, string> = {
  Application: 'applications',
  ApplicationSet: 'applicationsets',
  AppProject: 'projects',
};

const pathOf = ({ kind, name }: ResourceRef) =>
  `${COLLECTIONS[kind]}/${encodeURIComponent(name)}`;

/**
 * One instance's REST API. No error quotes a reply, since Argo CD's may quote a manifest.
 *
 * @public
 */
export class ArgoApi {
  readonly name: string;
  readonly url: string;
  private session?: Promise<string | undefined>;

  constructor(private readonly instance: ArgoInstance) {
    this.name = instance.name;
    this.url = instance.url;
  }

  listApplications({
    name,
    selector,
    project,
    namespace,
  }: ApplicationQuery): Promise<Json[]> {
    return this.list('applications', {
      name,
      selector,
      projects: project,
      appNamespace: namespace,
    });
  }

  listManagedResources({ metadata }: Application): Promise<Json[]> {
    return this.list(
      `applications/${encodeURIComponent(metadata.name)}/managed-resources`,
      {
        appNamespace: metadata.namespace,
      },
    );
  }

  /** The live objects as Argo CD last saw them, each with its health and `resourceVersion`. */
  async listTreeNodes({ metadata }: Application): Promise<Json[]> {
    const tree = await this.call(
      `applications/${encodeURIComponent(metadata.name)}/resource-tree`,
      `?${new URLSearchParams({ appNamespace: metadata.namespace })}`,
    );
    return getList(tree, 'nodes');
  }

  /** The keys of `argocd-cm` that bear on a render, as far as the API tells them. */
  async readConfig(): Promise<Json> {
    const settings = await this.call('settings', '');
    const read = (...path: string[]) => getString(settings, ...path) ?? '';
    return {
      'application.instanceLabelKey': read('appLabelKey'),
      'application.resourceTrackingMethod': read('trackingMethod'),
      'kustomize.buildOptions': read('kustomizeOptions', 'BuildOptions'),
    };
  }

  /** Its present sources, each rendered at the given revision. */
  async listManifests(
    { metadata, spec }: Application,
    revisions: string[],
  ): Promise<Json[]> {
    const query = new URLSearchParams({ appNamespace: metadata.namespace });
    if (spec.sources?.length)
      revisions.forEach((revision, index) => {
        query.append('sourcePositions', String(index + 1));
        query.append('revisions', revision);
      });
    else query.set('revision', revisions[0]);
    const path = `applications/${encodeURIComponent(metadata.name)}/manifests`;
    return getList(await this.call(path, `?${query}`), 'manifests');
  }

  /** The Application's own sync options apply. Throws `CannotWrite` only if no sync has begun. */
  async sync(
    { name, namespace }: { name: string; namespace?: string },
    { prune, revision }: { prune: boolean; revision?: string },
  ): Promise<void> {
    await this.write(
      'POST',
      `applications/${encodeURIComponent(name)}/sync`,
      { appNamespace: namespace, prune, revision },
      'The sync may have begun',
    );
  }

  /** Whether the sync windows let a person sync now, with those that are `assignedWindows` and `activeWindows`. */
  readSyncWindows({ name, namespace = '' }: ResourceRef): Promise<Json> {
    return this.call(
      `applications/${encodeURIComponent(name)}/syncwindows`,
      `?${new URLSearchParams({ appNamespace: namespace })}`,
    );
  }

  /** One of Argo CD's own objects, past Argo CD's cache. Undefined if it does not exist. */
  async readObject(resource: ResourceRef): Promise<Manifest | undefined> {
    const { apiVersion, kind, name, namespace = '' } = resource;
    if (!COLLECTIONS[kind]) return undefined;
    // For an Application that is gone, Argo CD answers as for one that is forbidden.
    if (
      kind === 'Application' &&
      !(await this.listApplications({ name, namespace })).length
    )
      return undefined;
    const query = new URLSearchParams({ appNamespace: namespace });
    const object = await this.call(pathOf(resource), `?${query}`).catch(
      error => {
        if (error instanceof ArgoRefusal && error.status === 404) return null;
        throw error;
      },
    );
    return isMap(object)
      ? ({ ...object, apiVersion, kind } as Manifest)
      : undefined;
  }

  /** Turns an Application or an AppProject into `next`. Throws `CannotWrite` only if nothing has changed. */
  async updateObject(live: Manifest, next: Manifest): Promise<void> {
    const path = pathOf(refOf(live));
    const doubt = 'The write may have been made';
    if (live.kind === 'AppProject')
      return this.write('PUT', path, { project: next }, doubt);
    const patch = JSON.stringify(mergePatch(live, next));
    const appNamespace = live.metadata.namespace;
    const body = { appNamespace, patch, patchType: 'merge' };
    return this.write('PATCH', path, body, doubt);
  }

  private async write(method: string, path: string, body: Json, doubt: string) {
    await this.call(path, '', { method, body }).catch(error => {
      if (!(error instanceof ArgoRefusal))
        throw new ClusterError(`${messageOf(error)}. ${doubt}.`);
      const why = error.status === 409 ? 'changed' : 'refused';
      throw new CannotWrite(error.message, why);
    });
  }

  private async list(
    path: string,
    parameters: Record<string, string | undefined>,
  ): Promise<Json[]> {
    const query = new URLSearchParams();
    for (const [key, value] of Object.entries(parameters))
      if (value) query.set(key, value);
    return getList(await this.call(path, `?${query}`), 'items');
  }

  private async call(
    path: string,
    query: string,
    write?: { method: string; body: Json },
  ): Promise<Json> {
    let used: ArgoApi['session'];
    const ask = async () => {
      const signingIn = this.token();
      used = this.session;
      const token = await signingIn;
      const headers = new Headers();
      if (token) headers.set('Authorization', `Bearer ${token}`);
      if (write) headers.set('Content-Type', 'application/json');
      return this.send(path + query, {
        headers,
        ...(write && {
          method: write.method,
          body: JSON.stringify(write.body),
        }),
      });
    };
    let response = await ask();
    if (response.status === 401 && used) {
      await response.body?.cancel();
      // Another request may have signed in again already.
      if (this.session === used) this.session = undefined;
      response = await ask();
    }
    return this.read(response, path);
  }

  private async token(): Promise<string | undefined> {
    const { token, username, password } = this.instance;
    if (token || !password) return token;
    this.session ??= this.send('session', {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify({ username, password }),
    })
      .then(async response =>
        getString(await this.read(response, 'session'), 'token'),
      )
      .catch(error => {
        this.session = undefined;
        throw error;
      });
    return this.session;
  }

  private send(path: string, init: RequestInit): Promise<Response> {
    return fetch(`${this.url}/api/v1/${path}`, {
      ...init,
      // A redirect would take the password elsewhere.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(error => {
      throw new SourceError(
        `Cannot reach Argo CD ${this.name} (${error.cause?.code ?? error.name})`,
      );
    });
  }

  private async read(
    { ok, status, body }: Response,
    path: string,
  ): Promise<Json> {
    if (!ok || !body) {
      await body?.cancel();
      const hint =
        status === 401 || status === 403
          ? '. Check its credentials in argocd.appLocatorMethods.'
          : '';
      throw new ArgoRefusal(
        `Argo CD ${this.name} answered ${status} for ${path}${hint}`,
        status,
      );
    }
    const reply = `The reply of Argo CD ${this.name} for ${path}`;
    try {
      const bytes = await readWithinLimit(
        Readable.fromWeb(body as ReadableStream),
        reply,
      );
      const value: unknown = JSON.parse(Buffer.from(bytes).toString());
      if (isMap(value)) return value;
    } catch (error) {
      if (error instanceof SourceError) throw error;
    }
    throw new SourceError(`${reply} is not a whole JSON object`);
  }
}
