import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { ClusterError, messageOf, SourceError } from '../../model/errors';
import { type Json, getList, getString, isMap } from '../../model/json';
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
class ArgoRefusal extends SourceError {}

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
    await this.call(`applications/${encodeURIComponent(name)}/sync`, '', {
      appNamespace: namespace,
      prune,
      revision,
    }).catch(error => {
      throw error instanceof ArgoRefusal
        ? new CannotWrite(error.message)
        : new ClusterError(`${messageOf(error)}. The sync may have begun.`);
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

  private async call(path: string, query: string, body?: Json): Promise<Json> {
    let used: ArgoApi['session'];
    const ask = async () => {
      const signingIn = this.token();
      used = this.session;
      const token = await signingIn;
      const headers = new Headers();
      if (token) headers.set('Authorization', `Bearer ${token}`);
      if (body) headers.set('Content-Type', 'application/json');
      return this.send(path + query, {
        headers,
        ...(body ? { method: 'POST', body: JSON.stringify(body) } : {}),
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
