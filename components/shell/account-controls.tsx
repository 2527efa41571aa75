'use client';

import { LogOut, SunMoon } from 'lucide-react';
import type { ReactNode } from 'react';
import { signOut } from '../accounts/session';
import { Button, ButtonLink } from '../ui/button';
import { toggleTheme } from './theme';

export function AccountControls({ name }: { name: string }): ReactNode {
  return (
    <div className="flex shrink-0 items-center">
      <ButtonLink href="/account" variant="ghost" size="sm" title="Your account">
        <span className="max-w-28 truncate">{name}</span>
      </ButtonLink>
      <Button variant="ghost" size="sm" title="Switch theme" onClick={toggleTheme}>
        <SunMoon />
      </Button>
      <Button variant="ghost" size="sm" title="Sign out" onClick={signOut}>
        <LogOut />
      </Button>
    </div>
  );
}
