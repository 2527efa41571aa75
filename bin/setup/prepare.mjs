import { existsSync, statSync, writeFileSync } from 'node:fs';
import { bundleCli } from './bundle-cli.mjs';
import { fingerprint, inRoot, readText, run, withSetupLock } from './checkout.mjs';

const CLI_SOURCES = [
  'lib',
  'prisma/schema.prisma',
  'package-lock.json',
  'tsconfig.json',
  'bin/setup',
];
const APP_SOURCES = [
  ...CLI_SOURCES,
  'app',
  'components',
  'public',
  'proxy.ts',
  'instrumentation.ts',
  'next.config.mjs',
  'postcss.config.mjs',
];

const dependencies = {
  isCurrent() {
    const { dependencies, devDependencies } = JSON.parse(readText('package.json'));
    // npm writes this file last, so an install that was interrupted has none.
    const { packages } = JSON.parse(readText('node_modules/.package-lock.json') || '{}');
    return Object.entries({ ...dependencies, ...devDependencies }).every(([name, wanted]) => {
      const installed = packages?.[`node_modules/${name}`]?.version;
      return installed && (installed === wanted || !/^\d/.test(wanted));
    });
  },
  make() {
    console.error('Installing packages...');
    const updating = existsSync(inRoot('node_modules/.package-lock.json'));
    // The flags override what an outer npm, such as a global install, passes down in the environment.
    run('npm', [
      ...(updating ? ['install', '--no-save'] : ['ci']),
      ...['--include=dev', '--include=optional', '--ignore-scripts', '--no-audit', '--no-fund'],
      ...['--global=false', '--location=project', '--dry-run=false', '--prefix=.'],
      '--loglevel=error',
    ]);
  },
};

const modified = (file) => statSync(inRoot(file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

const client = {
  isCurrent: () =>
    modified('lib/server/platform/generated/client.ts') >= modified('prisma/schema.prisma'),
  make() {
    // Generating needs no schema engine, but Prisma downloads one unless it is given a path.
    run(process.execPath, ['node_modules/prisma/build/index.js', 'generate', '--no-hints'], {
      CHECKPOINT_DISABLE: '1',
      PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    });
  },
};

function builtFrom(sources, stamp, build) {
  return {
    isCurrent: () => readText(stamp) === fingerprint(sources),
    async make() {
      const before = fingerprint(sources);
      await build();
      writeFileSync(inRoot(stamp), before);
    },
  };
}

const cli = builtFrom(CLI_SOURCES, 'dist/cli/sources.sha256', bundleCli);

const app = builtFrom(APP_SOURCES, '.next/sources.sha256', () => {
  console.error('Building the pages. Later starts skip this unless the source has changed.');
  run(process.execPath, ['node_modules/next/dist/bin/next', 'build'], {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
  });
});

const STAGES = { dependencies, client, cli, app };

/** Brings a checkout up to date as far as `last`, doing only the stages that need it. */
export async function prepare(last) {
  try {
    for (const [name, stage] of Object.entries(STAGES)) {
      if (!stage.isCurrent()) await withSetupLock(() => stage.isCurrent() || stage.make());
      if (name === last) return;
    }
  } catch (error) {
    console.error(`faultline: ${error.message}`);
    process.exit(1);
  }
}
