import type { NextAuthOptions } from 'next-auth';
import Credentials from 'next-auth/providers/credentials';
import { isRefusal } from '@/lib/core/errors';
import { admitOidcUser } from '../../accounts/admit-oidc-user';
import { checkCredentials } from './check-credentials';
import { oidcProvider, type OidcProfile } from './oidc';

declare module 'next-auth' {
  interface User {
    sessionVersion: number;
  }
}

export function authOptions(): NextAuthOptions {
  const oidc = oidcProvider();
  return {
    session: { strategy: 'jwt', maxAge: 30 * 24 * 60 * 60 },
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
        const admitted = await admitOidcUser(profile as OidcProfile);
        if (admitted)
          Object.assign(user, { id: admitted.id, sessionVersion: admitted.sessionVersion });
        return admitted !== null;
      },
      jwt: ({ token, user }) =>
        user ? { sub: user.id, sessionVersion: user.sessionVersion } : token,
    },
  };
}
