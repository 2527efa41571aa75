import { createContext, useContext } from 'react';
import { useStore } from 'zustand';
import type { OutlineRow } from '@/lib/core/reading/schemas';
import type { ReaderState, ReaderStore } from './store/state';

export const ReaderContext = createContext<ReaderStore | null>(null);

export function useReaderStore(): ReaderStore {
  const store = useContext(ReaderContext);
  if (!store) throw new Error('This component must be rendered inside <Reader>.');
  return store;
}

export function useReader<T>(select: (state: ReaderState) => T): T {
  return useStore(useReaderStore(), select);
}

/** Undefined until the outline has arrived. */
export function useOutlineRow(step: number): OutlineRow | undefined {
  return useReader((state) => state.outline.get(step));
}
