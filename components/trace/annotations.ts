import { createContext, type ReactNode } from 'react';
import type { Tone } from '@/components/ui/status';
import type { Evidence } from '@/lib/core/labels/finding';

export interface Mark {
  step: number;
  label: string;
  /** What it reads where room is short. By default, the label up to its first colon or comma. */
  short?: string;
  tone: Tone;
}

/** Both ends are included. */
export interface StepRange {
  from: number;
  to: number;
}

export interface Arc extends StepRange {
  kind: 'spread' | 'impact' | 'recovery';
}

/** A subgoal. */
export interface Band extends StepRange {
  label: string;
  status?: 'met' | 'failed';
}

export type Quote = Evidence & { step: number };

/** Evidence whose place is known. */
export type PlacedQuote = Required<Evidence>;

/** What a page draws over a run. The reader itself knows nothing of labels. */
export interface Annotations {
  marks?: readonly Mark[];
  range?: StepRange;
  arcs?: readonly Arc[];
  bands?: readonly Band[];
  quotes?: readonly Quote[];
  stepActions?: (step: number) => ReactNode;
  stepFooter?: (step: number) => ReactNode;
  onQuote?: (evidence: PlacedQuote) => void;
}

export const AnnotationsContext = createContext<Annotations>({});

export function inRange(range: StepRange | undefined, step: number): boolean {
  return range !== undefined && step >= range.from && step <= range.to;
}

export function bandTone(band: Band): Tone {
  if (!band.status) return 'neutral';
  return band.status === 'met' ? 'ok' : 'danger';
}

export function bandTitle(band: Band): string {
  return band.status ? `${band.label}: ${band.status}` : band.label;
}

export function toneColour(tone: Tone): string {
  return `var(--color-${tone === 'neutral' ? 'muted' : tone})`;
}
