import { leadTimeHeight, type LeadTimeCurves } from '@/lib/core/evaluation/tables/curves';
import type { Statistic } from '@/lib/core/stats/statistic';

/** What every mark has: the text of its tooltip, and the runs that it opens. */
export interface Datum {
  title: string;
  href?: string;
}

/** A chart as plain data, so that a server component can describe one. */
export type ChartSpec =
  /** Dots sized by count, with the diagonal on which x equals y. */
  | {
      kind: 'scatter';
      x: string;
      y: string;
      data: (Datum & { x: number; y: number; count: number })[];
    }
  /** A share with its interval, along numbers or ISO dates. */
  | {
      kind: 'curve';
      x: string;
      y: string;
      data: (Datum & { x: number | string; share: Statistic })[];
    }
  | ({ kind: 'lead-time' } & LeadTimeCurves)
  /** One figure with its interval a row. */
  | {
      kind: 'intervals';
      x: string;
      percent: boolean;
      data: (Datum & { name: string; figure: Statistic })[];
    }
  /** A share three ways a row: the model's, people's and the corrected one. */
  | {
      kind: 'shares';
      x: string;
      names: string[];
      data: (Datum & { row: number; way: keyof typeof WAYS; figure: Statistic })[];
    }
  | { kind: 'bars'; x: string; data: (Datum & { name: string; count: number })[] }
  | { kind: 'columns'; x: string; y: string; data: (Datum & { name: string; count: number })[] }
  /** `row` and `column` index `names`. */
  | {
      kind: 'matrix';
      x: string;
      y: string;
      names: string[];
      data: (Datum & { row: number; column: number; count: number })[];
    };

export const WAYS = { model: 'Model', people: 'People', corrected: 'Corrected' };

export const ROW_HEIGHT = 28;

/** Known before the plotting library loads, so that the page does not shift. */
export function chartHeight(spec: ChartSpec): number {
  if (spec.kind === 'intervals' || spec.kind === 'bars') return 52 + ROW_HEIGHT * spec.data.length;
  if (spec.kind === 'lead-time') return leadTimeHeight(spec);
  if (spec.kind === 'shares') return 74 + (ROW_HEIGHT + 16) * spec.names.length;
  if (spec.kind === 'matrix') return 150 + (ROW_HEIGHT + 6) * spec.names.length;
  return spec.kind === 'columns' ? 240 : 340;
}
