// next-auth's client is loaded on use, which keeps it out of the reader's first load.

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
