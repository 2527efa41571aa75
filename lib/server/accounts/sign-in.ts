import type { NextAuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import type { OAuthConfig } from 'next-auth/providers/oauth';
import { isRefusal } from '@/lib/core/errors';
import { storableText } from '@/lib/core/trace/text';
import { verifyPassword } from '../platform/auth/password';
import {
  endSignIn,
  sessionActor,
  SIGN_IN_SECONDS,
  signedInActor,
  signInId,
} from '../platform/auth/sessions';
import { hashToken } from '../platform/auth/tokens';
import { db, type Row } from '../platform/db';
import { refund, spend, type Limit } from '../platform/rate-limit';
import { admitOidcUser } from './admit-oidc-user';

const WINDOW = { seconds: 15 * 60, what: 'failed sign-ins' };

export function accountLimit(email: string): Limit {
  return { ...WINDOW, key: `sign-in:account:${hashToken(email)}`, most: 10 };
}

/** The account that these credentials open, or null. Throws once too many have failed. */
export async function checkCredentials(
  email: string,
  password: string,
  clientAddress: string,
): Promise<Row.User | null> {
  const address = storableText(email).trim().toLowerCase();
  // Spent before the check and refunded after, so a burst cannot outrun the count.
  const limits = [
    { ...WINDOW, key: `sign-in:client:${hashToken(clientAddress)}`, most: 300 },
    accountLimit(address),
  ];
  for (const limit of limits) await spend(limit);

  const user = await db().user.findUnique({ where: { email: address } });
  if (!(await verifyPassword(password, user?.passwordHash ?? null))) return null;
  for (const limit of limits) await refund(limit);
  return user;
}

export interface OidcProfile {
  iss: string;
  sub: string;
  email?: string;
  email_verified?: boolean;
  name?: string;
}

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
      // Some providers put the address in the ID token, and others only at their userinfo endpoint.
      async request({ client, tokens }) {
        const set = tokens as Parameters<typeof client.userinfo>[0] & { claims(): OidcProfile };
        const claims = set.claims();
        return claims.email ? claims : { ...(await client.userinfo(set)), ...claims };
      },
    },
    // The account, and so its sessionVersion, is found in the signIn callback.
    profile: ({ sub }) => ({ id: sub, sessionVersion: 0 }),
  };
}

declare module 'next-auth' {
  interface User {
    sessionVersion: number;
  }
}

/**
 * next-auth answers a failed sign-out as a success, and a failed renewal by dropping the cookie.
 * `onFailure` hears of both, so that the request can be answered as the failure that it is.
 */
export function authOptions(onFailure: (error: unknown) => void): NextAuthOptions {
  const oidc = oidcProvider();
  return {
    session: { strategy: 'jwt', maxAge: SIGN_IN_SECONDS },
    pages: { signIn: '/sign-in', error: '/sign-in' },
    providers: [
      ...(oidc ? [oidc] : []),
      Credentials({
        credentials: { email: {}, password: {} },
        async authorize(credentials, request) {
          // The last hop is the one that the nearest proxy, or Next itself, wrote.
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
        const admitted = await admitOidcUser(profile as OidcProfile, await sessionActor());
        if (admitted)
          Object.assign(user, { id: admitted.id, sessionVersion: admitted.sessionVersion });
        return admitted !== null;
      },
      async jwt({ token, user }) {
        if (user) return { sub: user.id, sessionVersion: user.sessionVersion };
        // Renewed, an ended cookie would outlast the record that ends it.
        const actor = await signedInActor(token).catch(onFailure);
        if (actor?.kind !== 'user') throw new Error('This sign-in cannot be renewed.');
        return { ...token, signIn: signInId(token) };
      },
    },
    events: { signOut: ({ token }) => endSignIn(token).catch(onFailure) },
  };
}
