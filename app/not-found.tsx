import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Page } from '@/components/ui/page';

export default function NotFound(): ReactNode {
  return (
    <Page
      width="narrow"
      title="Nothing here"
      description="This page does not exist, or your roles do not include it. A project's lead can change your roles."
      actions={<ButtonLink href="/">Your projects</ButtonLink>}
    />
  );
}
