// next-auth's client is loaded on use, which keeps it out of the reader's first load.
import { SSO_PROOF, type SsoProof } from '@/lib/core/single-sign-on';

export async function signInWithPassword(email: string, password: string): Promise<void> {
  const { signIn } = await import('next-auth/react');
  const result = await signIn('credentials', { email, password, redirect: false });
  if (result?.ok && !result.error) return;
  throw new Error(
    result?.error === 'CredentialsSignin'
      ? 'That e-mail address and password do not match.'
      : (result?.error ?? 'The server cannot be reached.'),
  );
}

/** Every start sets the cookie, so that no proof is left over from whoever came before. */
export async function signInAtProvider(next: string, proof: SsoProof = {}): Promise<void> {
  const value = new URLSearchParams({ ...proof, from: location.pathname + location.search });
  const secure = location.protocol === 'https:' ? '; Secure' : '';
  document.cookie = `${SSO_PROOF.cookie}=${value}; Path=/api/auth/callback; Max-Age=${SSO_PROOF.seconds}; SameSite=Lax${secure}`;
  await (await import('next-auth/react')).signIn('oidc', { callbackUrl: next });
}

export async function signOut(): Promise<void> {
  const result = await (await import('next-auth/react')).signOut({ redirect: false });
  // next-auth returns an address only when the server has recorded the sign-out.
  if (!result.url) throw new Error('The server could not record the sign-out.');
  location.assign('/sign-in');
}

/** Loads a page of this site afresh. Any other address leads to the home page. */
export function goTo(path = '/'): void {
  const target = new URL(path, location.origin);
  location.assign(target.origin === location.origin ? target : '/');
}
