import js from '@eslint/js';
import { createTypeScriptImportResolver } from 'eslint-import-resolver-typescript';
import { importX } from 'eslint-plugin-import-x';
import reactHooks from 'eslint-plugin-react-hooks';
import globals from 'globals';
import tseslint from 'typescript-eslint';

/** The layers that each layer may import. docs/architecture.md gives the reasons. */
const MAY_IMPORT = {
  app: ['components', 'lib/server', 'lib/core'],
  components: ['lib/core'],
  'lib/cli': ['lib/server', 'lib/eval', 'lib/formats', 'lib/core'],
  'lib/server': ['lib/eval', 'lib/formats', 'lib/core'],
  'lib/eval': ['lib/formats', 'lib/core'],
  'lib/formats': ['lib/core'],
  'lib/core': [],
};

const zones = Object.entries(MAY_IMPORT).flatMap(([layer, allowed]) =>
  Object.keys(MAY_IMPORT)
    .filter((other) => other !== layer && !allowed.includes(other))
    .map((other) => ({
      target: layer,
      from: other,
      message: `${layer} may import only: ${allowed.join(', ') || 'itself'}.`,
    })),
);

/** The folders of lib/server. Each may import only those before it. */
const SERVER_FOLDERS = [
  'platform',
  'labels',
  'projects',
  'accounts',
  'agreement',
  'runs',
  'imports',
  'diagnosis',
  'reviews',
  'rulings',
  'campaigns',
  'releases',
  'evaluations',
  'serve',
];

const serverZones = SERVER_FOLDERS.slice(0, -1).map((folder, index) => ({
  target: `lib/server/${folder}`,
  from: SERVER_FOLDERS.slice(index + 1).map((later) => `lib/server/${later}`),
  message: 'A folder of lib/server may import only those before it in SERVER_FOLDERS.',
}));

const database = {
  group: ['@prisma/*', 'pg', 'pg-*', '**/platform/generated/*', '**/platform/db'],
  message: 'Only lib/server touches the database.',
};
const nodeOnly = { group: ['node:*'], message: 'This layer also runs in the browser.' };
const tests = ['**/*.test.ts', '**/*.test.tsx', 'e2e/**', 'test/**'];

export default tseslint.config(
  {
    ignores: [
      '.next',
      'dist',
      '.faultline',
      'lib/server/platform/generated',
      'next-env.d.ts',
      'test-results',
      'playwright-report',
    ],
  },
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
    rules: {
      eqeqeq: ['error', 'smart'],
      'no-eval': 'error',
      'no-new-func': 'error',
      'max-lines': ['error', { max: 400, skipBlankLines: true, skipComments: true }],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ['{app,components,lib,bench}/**/*.{ts,tsx}'],
    ignores: tests,
    plugins: { 'import-x': importX },
    settings: {
      'import-x/extensions': ['.ts', '.tsx'],
      'import-x/parsers': { '@typescript-eslint/parser': ['.ts', '.tsx'] },
      'import-x/resolver-next': [createTypeScriptImportResolver()],
    },
    rules: {
      'import-x/no-restricted-paths': ['error', { zones: [...zones, ...serverZones] }],
      'import-x/no-cycle': ['error', { ignoreExternal: true }],
      '@typescript-eslint/explicit-module-boundary-types': 'error',
    },
  },
  {
    files: ['app/**', 'lib/{cli,eval,formats}/**'],
    ignores: tests,
    rules: { 'no-restricted-imports': ['error', { patterns: [database] }] },
  },
  {
    files: ['components/**', 'lib/core/**'],
    ignores: tests,
    rules: { 'no-restricted-imports': ['error', { patterns: [database, nodeOnly] }] },
  },
  {
    files: ['{app,components}/**/*.{ts,tsx}'],
    plugins: { 'react-hooks': reactHooks },
    rules: { 'react-hooks/rules-of-hooks': 'error', 'react-hooks/exhaustive-deps': 'error' },
  },
  { files: tests, rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
);
