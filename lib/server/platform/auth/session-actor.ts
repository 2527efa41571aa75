import { decode, type JWT } from 'next-auth/jwt';
import { cookies } from 'next/headers';
import { ANONYMOUS, type Actor } from '../actor';
import { signedInActor } from './sign-ins';

/** next-auth's name for its cookie, over HTTPS and over HTTP. */
const COOKIES = ['__Secure-next-auth.session-token', 'next-auth.session-token'];
const MOST_REMEMBERED = 5000;

/** Decrypting a cookie costs more than most requests, and always gives the same claims. */
const decrypted = new Map<string, JWT>();

async function claimsOf(token: string): Promise<JWT | null> {
  const claims =
    decrypted.get(token) ??
    (await decode({ token, secret: process.env.NEXTAUTH_SECRET ?? '' }).catch(() => null));
  if (!claims) return null;
  if (decrypted.size >= MOST_REMEMBERED) decrypted.clear();
  decrypted.set(token, claims);
  return Number(claims.exp) * 1000 > Date.now() ? claims : null;
}

/** Whoever the current request's cookie names, if that sign-in has not been ended. */
export async function sessionActor(): Promise<Actor> {
  const jar = await cookies();
  const token = COOKIES.map((name) => jar.get(name)?.value).find(Boolean);
  const claims = token ? await claimsOf(token) : null;
  return claims ? signedInActor(claims) : ANONYMOUS;
}
