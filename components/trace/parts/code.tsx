'use client';

import { useEffect, useState, type ReactNode } from 'react';

/** Colour costs an element a token, so longer code stays plain. */
const LONGEST_COLOURED = 8000;

/** Code that is readable at once and coloured when the grammars have loaded. */
export function Code({ text, language }: { text: string; language?: string }): ReactNode {
  const [coloured, setColoured] = useState<{ text: string; nodes: ReactNode }>();
  useEffect(() => {
    if (!language || text.length > LONGEST_COLOURED) return;
    let wanted = true;
    import('./highlight-code').then(
      ({ highlightCode }) => wanted && setColoured({ text, nodes: highlightCode(text, language) }),
      // Offline, plain code will do.
      () => undefined,
    );
    return () => {
      wanted = false;
    };
  }, [text, language]);
  return coloured?.text === text ? coloured.nodes : text;
}
