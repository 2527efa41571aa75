// What a provider says about a person, and how much of it can be trusted.
import { emailSchema } from '@/lib/core/api/accounts';

export interface OidcProfile {
  iss: string;
  sub: string;
  name?: string;
  email?: string;
  /** Okta sends this only from its userinfo endpoint, and Microsoft Entra never does. */
  email_verified?: boolean | string;
  /** Entra's optional claim that the owner of the address's domain has been verified. */
  xms_edov?: boolean | string;
  /** Often all that Entra sends. It looks like an address, but nothing vouches for it. */
  preferred_username?: string;
}

const verdict = (claims: Partial<OidcProfile>) => claims.email_verified ?? claims.xms_edov;
const asAddress = (claim: unknown) => emailSchema.safeParse(claim).data;

/** The ID token's claims, completed from the userinfo endpoint if they leave the address open. */
export async function completeClaims(
  token: OidcProfile,
  userinfo: () => Promise<Partial<OidcProfile>>,
): Promise<OidcProfile> {
  if (token.email && verdict(token) !== undefined) return token;
  const more = await userinfo();
  // What userinfo says of one address must not vouch for another.
  const agree = !token.email || asAddress(token.email) === asAddress(more.email);
  return agree ? { ...more, ...token } : token;
}

export function verifiedAddress(profile: OidcProfile): string | undefined {
  // Some providers send a boolean as text.
  return /^(true|1)$/i.test(String(verdict(profile))) ? asAddress(profile.email) : undefined;
}

/** Worth no more than an address that the person typed. */
export function claimedAddress(profile: OidcProfile): string | undefined {
  return asAddress(profile.email) ?? asAddress(profile.preferred_username);
}
