import { Validator } from '@seriousme/openapi-schema-validator';
import { describe, expect, it } from 'vitest';
import { decisive, seedMember } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { createToken, revokeToken } from '../../accounts';
import { ALL_OPERATIONS } from '../../serve/all-operations';
import { REQUESTS_A_MINUTE } from '../auth/credentials';
import { ANONYMOUS, type Actor } from '../context';
import { db } from '../db';
import { MAX_JSON_BYTES } from './requests';
import { downloadResponse } from './responses';
import { serveApi } from './serve-api';

async function send(path: string, init: RequestInit = {}, cookie: Actor = ANONYMOUS) {
  const request = new Request(`http://127.0.0.1/api/v1${path}`, init);
  const response = await serveApi(ALL_OPERATIONS, request, async () => cookie);
  return { status: response.status, headers: response.headers, body: await response.json() };
}
const bearer = ({ token }: { token: string }) => ({ authorization: `Bearer ${token}` });

describe('a token', () => {
  it("is stored hashed, carries its owner's blindness, and stops when revoked", async () => {
    const { project, a, run, review } = await smallCampaign();
    const owner = await seedMember(project, 'lead', 'annotator');
    await review(a, decisive(2));
    const made = await createToken(owner, { name: 'script' });
    expect(JSON.stringify(await db().apiToken.findMany())).not.toContain(made.token);

    const headers = bearer(made);
    const labels = `/projects/${project.slug}/runs/${run.digest}/labels`;
    expect((await send(labels, { headers })).body).toEqual({ labels: null });
    expect((await send(labels, { headers, method: 'POST' })).body.error.code).toBe('would_unblind');
    expect(
      (await send('/me/tokens', { headers, method: 'POST', body: '{"name":"heir"}' })).status,
    ).toBe(403);
    await revokeToken(owner, { id: made.id });
    expect((await send(labels, { headers })).status).toBe(401);
  });

  it('is told when to come back once it is past its rate', async () => {
    const made = await createToken((await smallCampaign()).a, { name: 'script' });
    await send('/me', { headers: bearer(made) });
    await db().rateLimit.update({
      where: { key: `token:${made.id}` },
      data: { count: REQUESTS_A_MINUTE.personal },
    });
    const { status, headers } = await send('/me', { headers: bearer(made) });
    expect(status).toBe(429);
    expect(Number(headers.get('retry-after'))).toBeGreaterThan(0);
  });
});

describe('a request', () => {
  it.each([
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ 'sec-fetch-site': 'same-site' }, 403],
    [{ origin: 'http://127.0.0.1:9', host: '127.0.0.1' }, 403],
    [{ origin: 'null', host: '127.0.0.1' }, 403],
    [{ origin: 'http://127.0.0.1', host: '127.0.0.1' }, 200],
    [{ 'sec-fetch-site': 'same-origin' }, 200],
  ])('with a cookie and %j is answered %i', async (headers, status) => {
    const { a, project } = await smallCampaign();
    expect(
      (await send(`/projects/${project.slug}/claims`, { method: 'POST', headers }, a)).status,
    ).toBe(status);
  });

  it.each([
    ['an unknown route', '/nowhere', '{}', 404, /no operation/],
    ['broken JSON', '/projects', '{"name":', 400, /not JSON/],
    ['a wrong field', '/projects', '{"name":7}', 400, /^The name must be text\.$/],
    ['deep JSON', '/projects', `{"name":${'['.repeat(20_000)}${']'.repeat(20_000)}}`, 400, /nest/],
    ['a huge body', '/projects', ' '.repeat(MAX_JSON_BYTES + 1), 413, /16 MB/],
  ])('with %s gets the one error shape', async (_, path, body, status, message) => {
    const reply = await send(path, { method: 'POST', body }, (await smallCampaign()).lead);
    expect(reply.status).toBe(status);
    expect(reply.body.error).toMatchObject({
      code: expect.any(String),
      message: expect.stringMatching(message),
    });
  });
});

it('keeps a file name from breaking out of its header', () => {
  const body = new Blob([]).stream();
  const { headers } = downloadResponse({
    fileName: 'a"\r\nX: <é>.csv',
    mediaType: 'text/csv',
    body,
  });
  expect(headers.get('content-disposition')).toBe(
    `attachment; filename="a_X_.csv"; filename*=UTF-8''a%22%0D%0AX%3A%20%3C%C3%A9%3E.csv`,
  );
});

it('describes every operation in a valid OpenAPI document', async () => {
  const { body } = await send('/openapi.json');
  expect(await new Validator().validate(body)).toEqual({ valid: true });
  const described = Object.values<object>(body.paths).flatMap((methods) => Object.values(methods));
  expect(described.map((each) => each.operationId).sort()).toEqual(
    ALL_OPERATIONS.map(({ contract }) => contract.id).sort(),
  );
});
