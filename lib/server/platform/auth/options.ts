import type { NextAuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { isRefusal } from '@/lib/core/errors';
import { admitOidcUser } from '../../accounts/admit-oidc-user';
import { checkCredentials } from './check-credentials';
import { oidcProvider, type OidcProfile } from './oidc';
import { sessionActor } from './session-actor';
import { endSignIn, SIGN_IN_SECONDS, signedInActor, signInId } from './sign-ins';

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
