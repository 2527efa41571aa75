import { build } from 'esbuild';
import { expect, it } from 'vitest';

/** The review page's client components, with those of its layouts. */
const ENTRIES = [
  'components/review/review-workspace.tsx',
  'components/shell/account-controls.tsx',
  'components/shell/navigation.tsx',
  'components/shell/project-frame.tsx',
];

/** Each of these runs before any key works. Load anything else with `import()` when it is used. */
const PACKAGES = [
  '@tanstack/react-query',
  '@tanstack/react-virtual',
  'anser',
  'clsx',
  'cmdk',
  'diff',
  'jsonc-parser',
  'lucide-react',
  'next',
  'radix-ui',
  'react',
  'react-dom',
  'react-markdown',
  'remark-gfm',
  'zod',
  'zustand',
];

it('the review page starts with only the listed packages, and no API contract', async () => {
  const { metafile } = await build({
    entryPoints: ENTRIES,
    bundle: true,
    packages: 'external',
    metafile: true,
    write: false,
    outdir: 'unused',
  });
  const files = new Set(ENTRIES);
  const packages = new Set();
  for (const file of files) {
    for (const { path, kind, external } of metafile.inputs[file]!.imports) {
      if (kind === 'dynamic-import') continue;
      if (external) packages.add(/^(@[^/]+\/)?[^/]+/.exec(path)![0]);
      else files.add(path);
    }
  }
  expect([...packages].sort()).toEqual(PACKAGES);
  expect([...files].filter((file) => file.startsWith('lib/core/api/'))).toEqual([]);
});
