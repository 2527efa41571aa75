'use client';

import { createContext, use, type ReactNode } from 'react';

const Archived = createContext(false);

/** Tells everything inside whether its project is archived. The project's layout sets it. */
export function ArchivedScope({
  archived,
  children,
}: {
  archived: boolean;
  children: ReactNode;
}): ReactNode {
  return <Archived value={archived}>{children}</Archived>;
}

export function useArchived(): boolean {
  return use(Archived);
}

/** Hides controls that change a project when it is archived, since the server would refuse them. */
export function UnlessArchived({ children }: { children: ReactNode }): ReactNode {
  return useArchived() ? null : children;
}
