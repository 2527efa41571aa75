'use client';

import { LogOut, SunMoon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { signOut } from '@/components/accounts/session';
import { Button, ButtonLink } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';

/** Switches between light and dark. The cookie lets the server draw the next page without a flash. */
function toggleTheme(): void {
  const { dataset } = document.documentElement;
  const dark = dataset.theme
    ? dataset.theme === 'dark'
    : matchMedia('(prefers-color-scheme: dark)').matches;
  dataset.theme = dark ? 'light' : 'dark';
  document.cookie = `theme=${dataset.theme}; path=/; max-age=31536000; samesite=lax`;
}

export function AccountControls({ name }: { name: string }): ReactNode {
  const [failed, setFailed] = useState(false);
  return (
    <div className="flex shrink-0 items-center">
      <ButtonLink href="/account" variant="ghost" size="sm" title="Your account">
        <span className="max-w-28 truncate">{name}</span>
      </ButtonLink>
      <Button variant="ghost" size="sm" title="Switch theme" onClick={toggleTheme}>
        <SunMoon />
      </Button>
      <Button
        variant="ghost"
        size="sm"
        title="Sign out"
        onClick={() => signOut().catch(() => setFailed(true))}
      >
        <LogOut />
      </Button>
      <Notice tone="danger" className="fixed top-12 right-3 z-50 shadow-lg">
        {failed && 'The sign-out did not go through, so you are still signed in. Try again.'}
      </Notice>
    </div>
  );
}
