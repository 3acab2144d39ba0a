import { resolve } from 'node:path';
import { parseArgs } from 'node:util';

export const CHECKOUT = resolve(require.resolve('../package.json'), '../..');

interface Options {
  /** 0 takes any free port. */
  port: number;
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
      port: { type: 'string', default: '0' },
      fresh: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  if (!/^\d+$/.test(values.port) || Number(values.port) > 65535) {
    throw new Error(`--port takes a number up to 65535, not "${values.port}"`);
  }
  const stateFolder = resolve(
    CHECKOUT,
    process.env.DRIFT_DEMO_STATE ?? '.demo',
  );
  return {
    port: Number(values.port),
    fresh: values.fresh ?? false,
    stateFolder,
  };
}
