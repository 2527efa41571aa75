import { defineConfig } from 'vitest/config';

// Without keys, the AWS SDK would ask a cloud's metadata service. Every test process inherits this.
process.env.AWS_EC2_METADATA_DISABLED = 'true';

const resolve = { alias: { '@': import.meta.dirname } };

export default defineConfig({
  test: {
    // Vitest leaves one core idle by default, but most of these tests wait on other processes.
    maxWorkers: '100%',
    projects: [
      {
        resolve,
        test: {
          name: 'unit',
          include: ['{lib,components,test}/**/*.test.{ts,tsx}'],
          exclude: ['**/*.db.test.ts', '**/*.system.test.ts'],
          testTimeout: 120_000,
        },
      },
      {
        resolve,
        test: {
          name: 'db',
          include: ['{app,lib,test}/**/*.db.test.ts'],
          globalSetup: ['test/support/database-server.ts'],
          setupFiles: ['test/support/fresh-database.ts'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        resolve,
        test: {
          name: 'system',
          include: ['test/system/**/*.system.test.ts'],
          globalSetup: ['test/support/database-server.ts'],
          testTimeout: 300_000,
          hookTimeout: 300_000,
        },
      },
    ],
  },
});
