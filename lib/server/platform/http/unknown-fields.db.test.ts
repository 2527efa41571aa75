import { expect, it } from 'vitest';
import { KNOWN_FIELDS } from '@/test/support/known-fields';
import { sampleInput } from '@/test/support/sample-input';
import { decisive, seedRun } from '@/test/support/seed';
import { seedTeam } from '@/test/support/team';
import { submitReview } from '../../reviews';
import { ALL_OPERATIONS } from '../../serve/all-operations';
import { serveApi } from './serve-api';
import { unknownFieldWarnings } from './unknown-fields';

async function send(path: string, method = 'GET', body?: object) {
  const { row, project, lead } = await seedTeam();
  await seedRun(row);
  const url = `http://127.0.0.1/api/v1/projects/${project}${path}`;
  const request = new Request(url, { method, body: body && JSON.stringify(body) });
  const response = await serveApi(ALL_OPERATIONS, request, async () => lead);
  const header = JSON.parse(response.headers.get('faultline-warnings') ?? 'null');
  return { status: response.status, header, body: await response.json() };
}

it('answers a misspelt filter, and names the nearest one', async () => {
  const warnings = ['The field "outcom" is unknown and was ignored. Did you mean "outcome"?'];
  expect(await send('/runs?outcom=succeeded')).toMatchObject({
    status: 200,
    header: warnings,
    body: { total: 1, warnings },
  });
});

it('adds nothing to a request that it understood', async () => {
  const { header, body } = await send('/runs?outcome=failed');
  expect([header, body.warnings]).toEqual([null, undefined]);
});

it('says where a field belongs, also in a refusal, which keeps its issues for scripts', async () => {
  const { status, body } = await send('/policy', 'PATCH', { reviewers: 3 });
  expect(status).toBe(400);
  expect(body.warnings).toEqual([expect.stringContaining('It belongs inside "policy".')]);
  expect(body.error).toMatchObject({
    message: 'The policy must be given.',
    details: { issues: [{ path: 'policy', message: expect.stringContaining('expected object') }] },
  });
});

it('keeps any number of odd names within one small header', async () => {
  const names = Array.from({ length: 50 }, (_, n) => `${n}\r\n${'名'.repeat(200)}`);
  const query = new URLSearchParams(['constructor', ...names].map((name) => [name, '1']));
  const { status, header, body } = await send(`/runs?${query}`);
  expect(status).toBe(200);
  expect(body.warnings).toHaveLength(10);
  expect(header.length).toBeGreaterThan(1);
  expect(header).toEqual(body.warnings.slice(0, header.length));
  expect(header.length).toBeLessThan(10);
});

it('looks inside objects and lists, and warns once for a whole list', () => {
  const findings = [2, 3].map((step) => ({ step, descripton: 'Wrong order' }));
  const input = { answer: { ...decisive(2), findings, failure_class: 'planning' } };
  expect(unknownFieldWarnings(submitReview.contract, input, new URLSearchParams())).toEqual([
    expect.stringMatching(/"answer.findings\[\].descripton".*"description"/),
    expect.stringMatching(/"answer.failure_class".*"failureClass"/),
  ]);
});

it('warns of one stray field, and of nothing else, in every operation', () => {
  for (const { contract } of ALL_OPERATIONS) {
    const input = sampleInput(contract, KNOWN_FIELDS);
    const warnings = unknownFieldWarnings(contract, input, new URLSearchParams('zzz=1'));
    expect(warnings, contract.id).toEqual([expect.stringContaining('"zzz"')]);
  }
});
