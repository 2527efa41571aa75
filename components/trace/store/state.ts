import { createContext, useContext } from 'react';
import { useStore, type StateCreator, type StoreApi } from 'zustand';
import type { RunHeader, StepBody, Success } from '@/lib/core/api/steps';
import type { Evidence } from '@/lib/core/labels/finding';
import type { FindMode, FindResult, Loop, OutlineRow, Patterns } from '@/lib/core/reading/schemas';
import type { Outline, StepFilter, Turn } from '@/lib/core/reading/visible-steps';
import type { Step } from '@/lib/core/trace/step';
import type { PlacedQuote } from '../annotations';
import type { Screenshot, StepHost, StepNotes } from '../parts/step-host';
import type { OpenParts } from '../parts/step-parts';
import type { RunRequests } from '../requests';

/** What has arrived from the server. */
export interface DataSlice {
  outline: Outline;
  /** By first appearance. */
  actors: string[];
  colours: ReadonlyMap<string, string>;
  /** How many steps lie under each step that starts a sub-agent. */
  descendants: ReadonlyMap<number, number>;
  errors: number[];
  bodies: ReadonlyMap<number, StepBody>;
  patterns: Patterns | null;
  notes: ReadonlyMap<number, StepNotes>;
  loopOf: ReadonlyMap<number, Loop>;
  successes: Success[];
  /** Why the last request failed. */
  problem: string | null;
  /** Fetches the outline, patterns and successful runs. It can be called again after a failure. */
  loadRest: () => Promise<void>;
  loadBodies: (steps: readonly number[]) => void;
  /** The whole step, with nothing cut. */
  loadStep: (step: number) => Promise<Step>;
}

/** One panel is open at a time. `skim` counts as one, because it covers the steps. */
export type Panel = 'task' | 'search' | 'loops' | 'filmstrip' | 'compare' | 'skim';

/** Where the reader is and how the run is shown. */
export interface ViewSlice {
  current: number;
  /** The last place asked for. Each request is a new object, so that it scrolls again. */
  target: { step: number; focus?: Evidence };
  /** Steps are drawn in brief and grouped into turns, apart from those in `opened`. */
  byTurn: boolean;
  /** The steps that the page has drawn something on. They are never folded away. */
  annotated: readonly number[];
  /** Bookkeeping that the reader asked to see. */
  unfoldedNotes: readonly number[];
  filter: StepFilter;
  foldedAgents: ReadonlySet<number>;
  opened: ReadonlyMap<number, OpenParts>;
  openAll: OpenParts | undefined;
  raw: boolean;
  panel: Panel | null;
  zoomed: Screenshot | null;
  selection: PlacedQuote | null;
  /** A brief message that says what a shortcut did. */
  status: { text: string } | null;
  /** Makes a step current and brings it into view, past any filter or fold. */
  moveTo: (step: number) => void;
  /** Moves to a step and opens it: links, search and evidence all use this. */
  revealStep: (step: number, focus?: Evidence) => void;
  /** Draws a step in brief again. */
  closeStep: (step: number) => void;
  setByTurn: (byTurn: boolean) => void;
  toggleBookkeeping: (step: number) => void;
  setFilter: (filter: StepFilter) => void;
  toggleAgent: (step: number) => void;
  setOpen: (step: number, part: number | 'all', open: boolean) => void;
  togglePanel: (panel: Panel) => void;
  showStatus: (text: string) => void;
}

/** Follows from the rest of the state. */
export interface ShownSteps {
  turns: ReadonlyMap<number, Turn>;
  /** How many steps pass the filter and lie in no folded sub-agent. */
  passing: number;
  /** Those steps, less any bookkeeping that is folded away. */
  visible: number[];
  /** The rows of the outline. By turn, it has one for each turn and each marked or found step. */
  outlined: number[];
}

export interface Search {
  query: string;
  mode: FindMode;
  /** Null until the answer is in. */
  result: FindResult | null;
  /** The hit in focus, or -1. */
  index: number;
}

export interface SearchSlice {
  search: Search | null;
  find: (query: string, mode: FindMode) => Promise<void>;
  revealHit: (index: number) => void;
  moveHit: (direction: 1 | -1) => void;
}

export interface ReaderState extends DataSlice, ViewSlice, ShownSteps, SearchSlice {
  project: string;
  run: RunHeader;
  requests: RunRequests;
  host: StepHost;
}

export type ReaderStore = StoreApi<ReaderState>;
export type Slice<T> = StateCreator<ReaderState, [], [], T>;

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
