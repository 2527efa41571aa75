import { readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';

const NOT_PASSED = [
  // The image fixes the data folder, and has no AWS profiles.
  'FAULTLINE_DATA',
  'AWS_PROFILE',
  // Compose runs its own Postgres, with no pooler.
  'FAULTLINE_POSTGRES_BIN',
  'FAULTLINE_DIRECT_DATABASE_URL',
  'FAULTLINE_TEST_DATA',
  'FAULTLINE_TEST_PYTHON',
];

it('compose.yaml passes on every setting that the manual names', () => {
  const manual = readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.md'))
    .map((file) => readFileSync(`docs/${file}`, 'utf8'));
  const named = new Set(manual.join().match(/\b(FAULTLINE|NEXTAUTH|AWS|DATABASE)(_[A-Z\d]+)+\b/g));
  const { environment } = parse(readFileSync('compose.yaml', 'utf8')).services.faultline;
  expect(Object.keys(environment).sort()).toEqual(
    [...named].filter((name) => !NOT_PASSED.includes(name)).sort(),
  );
});
