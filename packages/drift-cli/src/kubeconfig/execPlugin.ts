import { spawnSync } from 'node:child_process';
import { readBytes } from '../readBytes';
import { type Fields, isRecord } from '../readYamlFile';

interface ExecConfig {
  apiVersion?: string;
  command?: string;
  args?: string[];
  env?: Array<{ name: string; value: string }>;
  installHint?: string;
  interactiveMode?: string;
  provideClusterInfo?: boolean;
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
export function runExecPlugin(exec: ExecConfig, cluster: Fields): Fields {
  const { apiVersion, command } = exec;
  if (!command) throw new Error('The credential plugin has no command');
  const interactive =
    exec.interactiveMode !== 'Never' && Boolean(process.stdin.isTTY);
  const request = {
    apiVersion,
    kind: 'ExecCredential',
    spec: {
      interactive,
      cluster: exec.provideClusterInfo ? describeCluster(cluster) : undefined,
    },
  };
  const { error, status, signal, stdout } = spawnSync(
    command,
    exec.args ?? [],
    {
      encoding: 'utf8',
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
      env: {
        ...process.env,
        ...Object.fromEntries(
          (exec.env ?? []).map(({ name, value }) => [name, value]),
        ),
        KUBERNETES_EXEC_INFO: JSON.stringify(request),
      },
    },
  );
  const plugin = `The credential plugin ${command}`;
  if (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(
      `${plugin} cannot be run (${code}). ${exec.installHint ?? ''}`.trim(),
    );
  }
  if (status !== 0) throw new Error(`${plugin} failed (${signal ?? status})`);
  const { token, clientCertificateData, clientKeyData } = parseStatus(stdout);
  if (!token && !clientCertificateData)
    throw new Error(`${plugin} printed no ExecCredential`);
  return {
    token,
    'client-certificate-data': base64(clientCertificateData),
    'client-key-data': base64(clientKeyData),
  };
}
