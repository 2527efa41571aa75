import type { ReactNode } from 'react';
import { ButtonLink } from '../ui/button';

/** The way on from a page of a list, and back to its start. */
export function PageLinks({
  cursor,
  nextCursor,
  hrefOf,
}: {
  cursor?: string;
  nextCursor: string | null;
  hrefOf(cursor?: string): string;
}): ReactNode {
  if (!cursor && !nextCursor) return null;
  return (
    <nav aria-label="Pages" className="flex justify-center gap-2">
      {cursor && <ButtonLink href={hrefOf()}>First page</ButtonLink>}
      {nextCursor && <ButtonLink href={hrefOf(nextCursor)}>Next page</ButtonLink>}
    </nav>
  );
}
