import { freePorts } from 'drift-testbed';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export const CHECKOUT = resolve(require.resolve('../package.json'), '../..');
export const APP_CONFIG = resolve(CHECKOUT, 'app-config.yaml');

interface Options {
  port?: string;
  fresh: boolean;
  stateFolder: string;
}

const USAGE = `Usage: scripts/demo [--port N] [--fresh]

  --port N   Serve the portal on this port (default: any free one)
  --fresh    Discard the state of earlier runs

State is kept in .demo/, or in the folder that DRIFT_DEMO_STATE names.`;

export function readOptions(): Options {
  const { values } = parseArgs({
    options: {
      port: { type: 'string' },
      fresh: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  const stateFolder = resolve(
    CHECKOUT,
    process.env.DRIFT_DEMO_STATE ?? '.demo',
  );
  return {
    port: values.port,
    fresh: values.fresh ?? false,
    stateFolder,
  };
}

/** The port that --port names, which must be free; or any free one. */
export async function choosePort(wish = '0'): Promise<number> {
  if (!/^\d+$/.test(wish) || Number(wish) > 65535)
    throw new Error(`--port takes a number up to 65535, not "${wish}"`);
  const [port] = await freePorts(Number(wish)).catch(error => {
    throw new Error(
      `Cannot use port ${wish} (${error.code}). Choose another with --port.`,
    );
  });
  return port;
}
