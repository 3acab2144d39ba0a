import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { run } from './processes';

export interface ChartServer {
  /** The repository's HTTP URL. */
  url: string;
  /** The same charts, as an OCI registry without TLS. */
  ociUrl: string;
  /** Packages the chart in a folder with the real helm. */
  publish(folder: string, name: string, version: string): Promise<void>;
  stop(): Promise<void>;
}

/** A chart repository on loopback that also answers the pull requests of the OCI distribution API. */
export async function startChartServer(
  storage: string,
  { password }: { password: string },
): Promise<ChartServer> {
  const files = new Map<string, { type: string; content: Buffer }>();
  const entries: Record<string, object[]> = {};
  const digestOf = (content: Buffer) =>
    `sha256:${createHash('sha256').update(content).digest('hex')}`;
  const serve = (
    path: string,
    content: Buffer,
    type = 'application/octet-stream',
  ) => files.set(path, { type, content });
  const json = (value: object) => Buffer.from(JSON.stringify(value));

  const server = createServer((request, response) => {
    const login = Buffer.from(
      request.headers.authorization?.slice('Basic '.length) ?? '',
      'base64',
    ).toString();
    const file = files.get(request.url ?? '');
    if (!login.endsWith(`:${password}`))
      response
        .writeHead(401, { 'WWW-Authenticate': 'Basic realm="charts"' })
        .end();
    else if (!file) response.writeHead(404).end();
    else {
      const { type, content } = file;
      response
        .writeHead(200, {
          'Content-Type': type,
          'Content-Length': content.length,
          'Docker-Content-Digest': digestOf(content),
        })
        .end(content);
    }
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    url: `http://${host}/charts`,
    ociUrl: `oci://${host}/charts`,
    async publish(folder, name, version) {
      await run(
        'helm',
        ['package', folder, '--version', version, '--destination', storage],
        { env: { HOME: storage } },
      );
      const archiveName = `${name}-${version}.tgz`;
      const archive = readFileSync(join(storage, archiveName));
      const chart = { apiVersion: 'v2', name, version };
      (entries[name] ??= []).push({ ...chart, urls: [archiveName] });
      serve(`/charts/${archiveName}`, archive);
      serve('/charts/index.yaml', json({ apiVersion: 'v1', entries }));

      const blob = (mediaType: string, content: Buffer) => {
        serve(`/v2/charts/${name}/blobs/${digestOf(content)}`, content);
        return { mediaType, digest: digestOf(content), size: content.length };
      };
      const mediaType = 'application/vnd.oci.image.manifest.v1+json';
      const manifest = json({
        schemaVersion: 2,
        mediaType,
        config: blob('application/vnd.cncf.helm.config.v1+json', json(chart)),
        layers: [
          blob('application/vnd.cncf.helm.chart.content.v1.tar+gzip', archive),
        ],
      });
      for (const tag of [version, digestOf(manifest)])
        serve(`/v2/charts/${name}/manifests/${tag}`, manifest, mediaType);
    },
    async stop() {
      server.closeAllConnections();
      await new Promise(done => server.close(done));
    },
  };
}
