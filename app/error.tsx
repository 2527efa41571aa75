'use client';

import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { Page } from '@/components/ui/page';
import { REFUSAL_DIGEST } from '@/lib/core/errors';

export default function ErrorPage({ error }: { error: { digest?: string } }): ReactNode {
  const cause = error.digest?.startsWith(REFUSAL_DIGEST)
    ? error.digest.slice(REFUSAL_DIGEST.length)
    : 'The server or its database is not answering. Submitted work is safe, and an unsaved draft is kept in this browser.';
  return (
    <Page
      width="narrow"
      title="This page could not be loaded"
      description={cause}
      actions={<Button onClick={() => location.reload()}>Try again</Button>}
    />
  );
}
