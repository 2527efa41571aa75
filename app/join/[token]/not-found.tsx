import type { ReactNode } from 'react';
import { SignInFrame } from '@/components/accounts/sign-in-frame';
import { ButtonLink } from '@/components/ui/button';

export default function ExpiredLink(): ReactNode {
  return (
    <SignInFrame
      title="This link no longer works"
      description="It has been used, withdrawn or has expired. If you used it, sign in. Otherwise ask a lead for a new one."
    >
      <ButtonLink href="/sign-in">Sign in</ButtonLink>
    </SignInFrame>
  );
}
