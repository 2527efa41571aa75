import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { inRoot, root } from './checkout.mjs';

/** Next has no export map, so Node finds `next/headers` only with its extension. */
const nextSubpaths = {
  name: 'next-subpaths',
  setup(build) {
    build.onResolve({ filter: /^next\/[a-z]+$/ }, ({ path }) => ({
      path: `${path}.js`,
      external: true,
    }));
  },
};

/** Chunks are named by content and the entries are replaced last, so a running command is not disturbed. */
export async function bundleCli() {
  const { build } = await import('esbuild');
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: { main: 'lib/cli/main.ts', 'task-process': 'lib/server/serve/task-process.ts' },
    outdir: 'dist/cli',
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    packages: 'external',
    plugins: [nextSubpaths],
    logLevel: 'error',
    write: false,
  });
  mkdirSync(inRoot('dist/cli'), { recursive: true });
  const isEntry = (file) => Number(/[\\/](main|task-process)\.js$/.test(file.path));
  for (const file of outputFiles.sort((a, b) => isEntry(a) - isEntry(b))) {
    writeFileSync(`${file.path}.new`, file.contents);
    renameSync(`${file.path}.new`, file.path);
  }
}
