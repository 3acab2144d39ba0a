import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { readBytes } from '../../sources/readBytes';
import { type Fields, isRecord } from './merge';

interface ExecConfig {
  apiVersion?: string;
  command?: string;
  args?: string[];
  env?: Array<{ name: string; value: string }>;
  installHint?: string;
  interactiveMode?: string;
  provideClusterInfo?: boolean;
}

export interface PluginLimits {
  /** It may ask on the terminal. */
  mayPrompt?: boolean;
  timeoutMs: number;
}

function describeCluster(cluster: Fields): Fields {
  const { 'certificate-authority': caFile, extensions, ...rest } = cluster;
  const config = [extensions]
    .flat()
    .filter(isRecord)
    .find(({ name }) => name === 'client.authentication.k8s.io/exec');
  const ca = caFile ? readBytes(String(caFile)).toString('base64') : undefined;
  return {
    'certificate-authority-data': ca,
    ...rest,
    config: config?.extension,
  };
}

function parseStatus(output: string): Fields {
  try {
    return JSON.parse(output).status ?? {};
  } catch {
    // The parser's message would quote the output, which may be a token.
    return {};
  }
}

const base64 = (pem: unknown) =>
  pem ? Buffer.from(String(pem)).toString('base64') : undefined;

/**
 * Runs a credential plugin and gives the kubeconfig fields for its answer. The library would run it
 * once per parallel request, without KUBERNETES_EXEC_INFO, and hide its sign-in prompts.
 */
export async function runExecPlugin(
  exec: ExecConfig,
  cluster: Fields,
  { mayPrompt, timeoutMs }: PluginLimits,
): Promise<{ fields: Fields; expiresAt: number }> {
  const { apiVersion, command, args, env } = exec;
  if (!command) throw new Error('The credential plugin has no command');
  const interactive = Boolean(mayPrompt) && exec.interactiveMode !== 'Never';
  const request = {
    apiVersion,
    kind: 'ExecCredential',
    spec: {
      interactive,
      cluster: exec.provideClusterInfo ? describeCluster(cluster) : undefined,
    },
  };
  const signal = AbortSignal.timeout(timeoutMs);
  const child = spawn(command, args ?? [], {
    signal,
    killSignal: 'SIGKILL',
    stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    env: {
      ...process.env,
      ...Object.fromEntries(
        (env ?? []).map(({ name, value }) => [name, value]),
      ),
      KUBERNETES_EXEC_INFO: JSON.stringify(request),
    },
  });
  const plugin = `The credential plugin ${command}`;
  const [[status, killedBy], output] = await Promise.all([
    once(child, 'close'),
    text(child.stdout),
  ]).catch((error: NodeJS.ErrnoException) => {
    child.stdout.destroy();
    throw new Error(
      signal.aborted
        ? `${plugin} has not answered within ${timeoutMs / 1000} seconds`
        : `${plugin} cannot be run (${error.code}). ${exec.installHint ?? ''}`.trim(),
    );
  });
  if (status !== 0) throw new Error(`${plugin} failed (${killedBy ?? status})`);
  const { token, clientCertificateData, clientKeyData, expirationTimestamp } =
    parseStatus(output);
  if (!token && !clientCertificateData)
    throw new Error(`${plugin} printed no ExecCredential`);
  return {
    fields: {
      token,
      'client-certificate-data': base64(clientCertificateData),
      'client-key-data': base64(clientKeyData),
    },
    expiresAt: Date.parse(String(expirationTimestamp)) || Infinity,
  };
}
