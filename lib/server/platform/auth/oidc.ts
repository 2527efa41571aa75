import type { OAuthConfig } from 'next-auth/providers/oauth';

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
