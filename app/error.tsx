'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Page } from '@/components/ui/page';

export default function ErrorPage(): ReactNode {
  return (
    <Page
      width="narrow"
      title="This page could not be loaded"
      description="The server or its database is not answering. Submitted work is safe, and an unsaved draft is kept in this browser."
      actions={<Button onClick={() => location.reload()}>Try again</Button>}
    />
  );
}
