import { apiRequest } from '@/components/api/client';
import type { InputOf, OutputOf, Route } from '@/lib/core/api/routes';
import { Refusal, type ErrorCode } from '@/lib/core/errors';
import type { Role } from '@/lib/core/protocol/permissions';

export const PASSWORD = 'a long password';

export type ApiClient = ReturnType<typeof apiClient>;

/** Calls a real server's operations by route. A refusal is thrown; a lost connection is a TypeError. */
export function apiClient(url: string, cookie = '') {
  function send<R extends Route>(route: R, input: InputOf<R>, upload?: Blob) {
    const { path, init } = apiRequest(route, input, upload);
    return fetch(url + path, { ...init, headers: { ...init.headers, cookie } });
  }
  async function call<R extends Route>(route: R, input: InputOf<R>, upload?: Blob) {
    const response = await send(route, input, upload);
    const body: unknown = await response.json();
    if (response.ok) return body as OutputOf<R>;
    const { error } = body as { error: { code: ErrorCode; message: string } };
    throw new Refusal(error.code, error.message);
  }
  return { url, cookie, send, call };
}

const cookiesOf = (response: Response) =>
  response.headers
    .getSetCookie()
    .map((cookie) => cookie.split(';')[0])
    .join('; ');

/** Signs in as the form does, and throws the message that the form would be given. */
export async function signIn(url: string, email: string, password = PASSWORD) {
  const csrf = await fetch(`${url}/api/auth/csrf`);
  const { csrfToken } = (await csrf.json()) as { csrfToken: string };
  const response = await fetch(`${url}/api/auth/callback/credentials`, {
    method: 'POST',
    headers: { cookie: cookiesOf(csrf) },
    body: new URLSearchParams({ csrfToken, email, password, json: 'true' }),
  });
  const next = new URL(((await response.json()) as { url: string }).url);
  if (!response.ok) throw new Error(next.searchParams.get('error') ?? 'Sign-in failed.');
  return apiClient(url, cookiesOf(response));
}

/** Makes the account NAME@example.test through a set-up or invitation link, and signs in. */
export async function acceptLink(url: string, link: string | null, name: string) {
  const account = { name, email: `${name}@example.test`, password: PASSWORD };
  const token = link?.split('/').at(-1) ?? '';
  await apiClient(url).call('POST /links/{token}', { token, account });
  return signIn(url, account.email);
}

/** The first account of a new installation: lead@example.test. */
export function firstLead(server: { url: string; setupUrl: string | null }) {
  return acceptLink(server.url, server.setupUrl, 'lead');
}

export async function addMember(lead: ApiClient, project: string, name: string, roles: Role[]) {
  const { path } = await lead.call('POST /projects/{project}/invitations', { project, roles });
  return acceptLink(lead.url, path, name);
}
