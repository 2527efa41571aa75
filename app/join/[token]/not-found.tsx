import type { ReactNode } from 'react';
import { Doorway } from '@/components/shell/doorway';
import { ButtonLink } from '@/components/ui/button';

export default function SpentLink(): ReactNode {
  return (
    <Doorway
      title="This link no longer works"
      description="It has been used, withdrawn or has expired. If you used it, sign in. Otherwise ask a lead for a new one."
    >
      <ButtonLink href="/sign-in">Sign in</ButtonLink>
    </Doorway>
  );
}
