import type { NextAuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import type { OAuthConfig } from 'next-auth/providers/oauth';
import { cookies } from 'next/headers.js';
import { isRefusal } from '@/lib/core/errors';
import { SSO_PROOF, type SsoProof } from '@/lib/core/single-sign-on';
import {
  endSignIn,
  sessionActor,
  SIGN_IN_SECONDS,
  signedInActor,
  signInId,
} from '../platform/auth/sessions';
import { log } from '../platform/log';
import { admitOidcUser } from './admit-oidc-user';
import { completeClaims, type OidcProfile } from './oidc-claims';
import { checkCredentials } from './passwords';

/** The single sign-on provider that the operator's environment names, if any. */
export function oidcProvider(): OAuthConfig<OidcProfile> | null {
  const { env } = process;
  const issuer = env.FAULTLINE_OIDC_ISSUER?.replace(/\/$/, '');
  if (!issuer) return null;
  return {
    id: 'oidc',
    name: env.FAULTLINE_OIDC_NAME ?? 'single sign-on',
    type: 'oauth',
    wellKnown: `${issuer}/.well-known/openid-configuration`,
    clientId: env.FAULTLINE_OIDC_CLIENT_ID,
    clientSecret: env.FAULTLINE_OIDC_CLIENT_SECRET,
    authorization: { params: { scope: 'openid email profile' } },
    idToken: true,
    checks: ['pkce', 'state', 'nonce'],
    userinfo: {
      async request({ client, tokens }) {
        const set = tokens as Parameters<typeof client.userinfo>[0] & { claims(): OidcProfile };
        return completeClaims(set.claims(), async () =>
          client.issuer.metadata.userinfo_endpoint ? client.userinfo(set) : {},
        );
      },
    },
    // The account, and so its sessionVersion, is found in the signIn callback.
    profile: ({ sub }) => ({ id: sub, sessionVersion: 0 }),
  };
}

async function broughtProof(): Promise<SsoProof> {
  return Object.fromEntries(new URLSearchParams((await cookies()).get(SSO_PROOF.cookie)?.value));
}

/**
 * next-auth sends a failure at the provider to the sign-in page, where an invitation would be
 * forgotten. This sends it to the page on which the person began.
 */
export async function returnAfterFailure(request: URL, response: Response): Promise<void> {
  if (!request.pathname.endsWith('/callback/oidc')) return;
  const target = new URL(response.headers.get('location') ?? '', request);
  if (!target.pathname.endsWith('/auth/error')) return;
  const { from = '/sign-in' } = await broughtProof();
  const [path = '', query = ''] = from.split('?');
  target.pathname = path;
  target.search = query;
  const cancelled = request.searchParams.get('error') === 'access_denied';
  target.searchParams.set('error', cancelled ? 'Cancelled' : 'Failed');
  response.headers.set('location', target.href);
}

/** A provider's errors quote no trace, and the operator needs their words to mend the set-up. */
function logFailure(code: string, facts: Error | { error: Error }): void {
  const error = facts instanceof Error ? facts : facts?.error;
  const cause = code.includes('OAUTH') ? error?.message?.slice(0, 200) : undefined;
  log.error({ code, cause, error }, 'sign-in failed');
}

declare module 'next-auth' {
  interface User {
    sessionVersion: number;
  }
}

/**
 * next-auth answers a failed sign-out as a success, and a failed renewal by dropping the cookie.
 * `onFailure` is told of both, so that the route can answer with an error instead.
 */
export function authOptions(onFailure: (error: unknown) => void): NextAuthOptions {
  const oidc = oidcProvider();
  return {
    session: { strategy: 'jwt', maxAge: SIGN_IN_SECONDS },
    pages: { signIn: '/sign-in', error: '/sign-in' },
    logger: { error: logFailure },
    providers: [
      ...(oidc ? [oidc] : []),
      Credentials({
        credentials: { email: {}, password: {} },
        async authorize(credentials, request) {
          // The last address is the one that the nearest proxy, or Next itself, wrote.
          const client = String(request.headers?.['x-forwarded-for']).split(',').at(-1) ?? '';
          const { email = '', password = '' } = credentials ?? {};
          const user = await checkCredentials(String(email), String(password), client).catch(
            (error: unknown) => {
              // next-auth hands this message to the browser.
              throw isRefusal(error) ? error : new Error('The database is not answering.');
            },
          );
          return user && { id: user.id, sessionVersion: user.sessionVersion };
        },
      }),
    ],
    callbacks: {
      async signIn({ user, account, profile }) {
        if (account?.provider !== 'oidc') return true;
        const [visitor, proof] = [await sessionActor(), await broughtProof()];
        const admitted = await admitOidcUser(profile as OidcProfile, visitor, proof).catch(
          (error: unknown) => {
            // Left to next-auth, the message would go into the page's address and not into the log.
            log.error({ error }, 'single sign-on failed');
            return 'Failed';
          },
        );
        if (typeof admitted === 'string') {
          const connecting = proof.ticket && visitor.kind === 'user';
          return `${connecting ? '/account' : '/sign-in'}?error=${admitted}`;
        }
        Object.assign(user, { id: admitted.id, sessionVersion: admitted.sessionVersion });
        return true;
      },
      async jwt({ token, user }) {
        if (user) return { sub: user.id, sessionVersion: user.sessionVersion };
        // Renewing a signed-out cookie would let it outlive the record of its sign-out.
        const actor = await signedInActor(token).catch(onFailure);
        if (actor?.kind !== 'user') throw new Error('This sign-in cannot be renewed.');
        return { ...token, signIn: signInId(token) };
      },
    },
    events: { signOut: ({ token }) => endSignIn(token).catch(onFailure) },
  };
}
