import { build } from 'esbuild';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const folder = import.meta.dirname;

// The command reads raw JSON through `https`. The library's generated clients and their HTTP
// stack are never called, and loading them would triple the start-up time.
const withoutGeneratedClients = {
  name: 'without-generated-clients',
  setup(bundler) {
    bundler.onResolve(
      { filter: /^(undici|\.\/gen\/.*|\.\/middleware\.js)$/ },
      ({ path, importer }) =>
        /client-node.dist.config\.js$/.test(importer)
          ? { path, namespace: 'left-out' }
          : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'left-out' }, () => ({
      contents: 'module.exports = {}',
    }));
  },
};

const { outputFiles } = await build({
  absWorkingDir: folder,
  entryPoints: ['src/main.ts'],
  alias: {
    '@kubernetes/client-node': '@kubernetes/client-node/dist/config.js',
  },
  // Only the sandbox of `--checks` loads Lua, from its own files, and the command runs no CEL.
  external: ['wasmoon', '@marcbachmann/cel-js'],
  plugins: [withoutGeneratedClients],
  banner: { js: '#!/usr/bin/env node' },
  bundle: true,
  platform: 'node',
  target: 'node22',
  write: false,
});

// A rename is atomic, so a command that starts meanwhile never reads half a file.
const bundle = join(folder, 'dist', 'drift.cjs');
const draft = `${bundle}.${process.pid}`;
await mkdir(join(folder, 'dist'), { recursive: true });
await writeFile(draft, outputFiles[0].contents, { mode: 0o755 });
await rename(draft, bundle);
