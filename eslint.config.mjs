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
  'steps',
  'agreement',
  'runs',
  'imports',
  'diagnosis',
  'insights',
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

const LABEL_TABLES =
  '(Review|ReviewVersion|Ruling|Prediction|Diagnosis|StepComments|RunTag|Sign|Mode|ModeChoice|SampleRun|Rerun)';
const LABEL_MODELS =
  '/^(review|reviewVersion|ruling|prediction|diagnosis|stepComments|runTag|sign|mode|modeChoice|sampleRun|rerun)$/';
/** `RUN_LABELS` and `LIVE_LABELS` in labels/visibility. A test keeps the two in step. */
const LABEL_COLUMNS =
  '(state|reviewsIn|disputeReasons|disputedAt|distance|trustedLabel|final(Label|Verdict|Step|Class)|referral' +
  '|extra(Wanted|Note)|(precedent|former)Note|rulingLease(UserId|Until|Tabs)|warning)';

const sql = (pattern) =>
  `:matches(TemplateElement[value.raw=${pattern}], Literal[value=${pattern}])`;
const key = (names) => `Property[key.name=/^(${names})$/]`;
const call = (models, methods) =>
  `CallExpression[callee.object.property.name=${models}][callee.property.name=/^(${methods})$/]`;
const GIVES_ROWS = 'find.*|update|upsert|delete|updateManyAndReturn';
const NAMES_COLUMNS = `:has(> ObjectExpression:has(> :matches(${key('select')}, ${key('omit')}[value.name=/_LABELS$/])))`;
const READ_OPTIONS = key('select|where|orderBy|by|distinct|_count|_min|_max|_sum|_avg');
const LABEL_COLUMN = `:matches(${key(LABEL_COLUMNS)}, Literal[value=/^${LABEL_COLUMNS}$/])`;

/** The ways to read labels without the blindness rule. Writing them is allowed. */
const unfilteredReads = [
  // SQL that names one of their tables, other than as the target of a write.
  sql(`/(?<!UPDATE |INTO |DELETE FROM |::)"(Run|${LABEL_TABLES})"/`),
  `TemplateLiteral:has(> ${sql(`/"(Run|LiveRun|${LABEL_TABLES})"/`)}) > ${sql(
    `/RETURNING\\s[^()]*(\\*|\\b(answer|verdict|steps|${LABEL_COLUMNS})\\b)/`,
  )}`,
  `TemplateLiteral:has(> ${sql('/"LiveRun"/')}) > ${sql('/\\bwarning\\b|[\\s.]\\*/')}`,
  // Prisma: their tables, their columns of a run, or a whole run, directly or through a relation.
  call(LABEL_MODELS, 'find.*|count|aggregate|groupBy'),
  `${call(LABEL_MODELS, GIVES_ROWS)}:not(${NAMES_COLUMNS})`,
  `${call(LABEL_MODELS, GIVES_ROWS)} ${key('select')} ${key('answer|verdict|steps|failureClass|label|step|rationale|sign|name|description|text')}`,
  `${call('/^(run|liveRun)$/', GIVES_ROWS)}:not(${NAMES_COLUMNS})`,
  `${call('/^(run|liveRun)$/', 'find.*|count|aggregate|groupBy|update')} ${READ_OPTIONS} ${LABEL_COLUMN}`,
  `${key('include|select|where|orderBy')} ${key('runs?|liveRuns')} ${LABEL_COLUMN}`,
  `${key('include|select|where|orderBy')} ${key('reviews|rulings|predictions|diagnoses|comments|tags|signs|modes|modeChoices|samples|reruns')}`,
  `${key('include|select')}:not(${key('_count')} > * > *) > * > ${key('runs?|liveRuns')}:not(${NAMES_COLUMNS})`,
  `${call('/^sample$/', GIVES_ROWS)} ${key('include|select|where')} ${key('runs')}`,
  // A job's result can be a judge's answer to a question, so it is read only by the job's id.
  `TemplateLiteral:has(> ${sql('/FROM "Job"/')}) > ${sql('/\\bresult\\b|[\\s.]\\*/')}`,
  `${call('/^job$/', 'find.*')}:not(${NAMES_COLUMNS}):not(:has(${key('where')} > * > ${key('id')}))`,
  `${call('/^job$/', 'find.*')} ${key('select|where')} ${key('result')}`,
].map((selector) => ({
  selector,
  message:
    'This reads labels without the blindness rule. Select from a table in lib/server/labels/visibility.',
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
    files: ['lib/server/**'],
    ignores: [...tests, 'lib/server/labels/visibility/**'],
    rules: { 'no-restricted-syntax': ['error', ...unfilteredReads] },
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
