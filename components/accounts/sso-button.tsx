'use client';

import type { ReactNode } from 'react';
import { Button } from '../ui/button';

export function SsoButton({ name, next = '/' }: { name: string; next?: string }): ReactNode {
  const signIn = async (): Promise<unknown> =>
    (await import('next-auth/react')).signIn('oidc', { callbackUrl: next });
  return <Button onClick={signIn}>Continue with {name}</Button>;
}
