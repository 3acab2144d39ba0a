import { mkdir, mkdtemp, readFile, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { SourceError } from '../../model/errors';
import type { ChartAccess, RenderHost } from '../host';
import { runTool } from '../runTool';

/** @public */
export interface RemoteChart {
  /** `https://…` or `oci://…`, without the chart's name. */
  repository: string;
  name: string;
  /** A version or a range. Default: the newest. */
  version?: string;
}

/** Downloads a chart's archive with the real helm. */
export async function pullChart(
  chart: RemoteChart,
  host: RenderHost,
  parent: string,
): Promise<Buffer> {
  const { repository, name, version } = chart;
  if (!/^(https?|oci):\/\//.test(repository)) {
    throw new SourceError(
      `Chart ${name}: the repository must be an http(s):// or oci:// URL; aliases and plugins are not supported`,
    );
  }
  if (!/^\w[\w.-]*(\/\w[\w.-]*)*$/.test(name))
    throw new SourceError(`${JSON.stringify(name)} is not a chart's name`);
  const access = await host.chartAccess(repository, version);
  const pull = () => download(chart, access, parent);
  return host.schedulePull?.(repository, pull) ?? pull();
}

/** Credentials stay off helm's command line. */
async function download(
  { repository, name, version }: RemoteChart,
  { username = '', password, plainHttp, caFile }: ChartAccess,
  parent: string,
): Promise<Buffer> {
  const scratch = await mkdtemp(join(parent, 'pull-'));
  const helm = (args: string[], input?: string) =>
    runTool('helm', [...(caFile ? [`--ca-file=${caFile}`] : []), ...args], {
      scratch,
      input,
      online: true,
    });
  const destination = join(scratch, 'chart');
  await mkdir(destination);
  const flags = [
    `--destination=${destination}`,
    ...(version ? [`--version=${version}`] : []),
  ];

  if (repository.startsWith('oci:')) {
    const config = join(scratch, 'registries.json');
    const auth = Buffer.from(`${username}:${password}`).toString('base64');
    await writeFile(
      config,
      JSON.stringify({
        auths: password ? { [new URL(repository).host]: { auth } } : {},
      }),
    );
    const reference = `${repository.replace(/\/+$/, '')}/${name}`;
    await helm([
      'pull',
      ...flags,
      `--registry-config=${config}`,
      ...(plainHttp ? ['--plain-http'] : []),
      '--',
      reference,
    ]);
  } else {
    const login = password
      ? [`--username=${username}`, '--password-stdin']
      : [];
    await helm(['repo', 'add', ...login, '--', 'source', repository], password);
    await helm(['pull', ...flags, '--', `source/${name}`]);
  }
  const [archive] = await readdir(destination);
  return readFile(join(destination, archive));
}
