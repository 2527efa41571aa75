/** Where a sign of failure was found. */
export type SignKind = 'grading' | 'error' | 'constraint' | 'loop' | 'behaviour';

export interface ModeCount {
  key: string;
  /** The failed runs that show it, and the tasks that those runs belong to. */
  runs: number;
  tasks: number;
  /** The successful runs that show it too. */
  successes: number;
  /** The failed runs, by any id. Without them, a mode that repeats another is not noticed. */
  runIds?: readonly (string | number)[];
}

/** How many failed and successful runs were looked at. */
export interface ModeTotals {
  failed: number;
  succeeded: number;
}

export type Ranked<T> = T & {
  /** Successes show it about as often as failures do, so it explains little. */
  common: boolean;
  /** The key of a higher mode that has nearly the same runs. */
  within: string | null;
};

/** A mode is common when its rate in successes is at least this share of its rate in failures. */
const COMMON = 2 / 3;
/**
 * A mode repeats a higher one that holds this share of its runs, if they are most of that one's
 * too. A small part of a broad mode says something new, and keeps its place.
 */
const REPEATS = 0.8;
const MOST_OF = 0.6;
/** Only this many leading modes are searched for one that a mode repeats. */
const MOST_COMPARED = 30;

function rateInSuccesses({ runs, successes }: ModeCount, totals: ModeTotals): number {
  return successes ? successes / totals.succeeded / (runs / totals.failed) : 0;
}

/** Runs and tasks count alike, less the part that the rate in successes would explain. */
function weight(mode: ModeCount, totals: ModeTotals): number {
  return (mode.runs + mode.tasks) * Math.max(0, 1 - rateInSuccesses(mode, totals));
}

/**
 * The modes that some failed run shows, in the order in which to look at them. Those that repeat a
 * higher mode follow the others, and those that are common in successes come last.
 */
export function rankModes<T extends ModeCount>(modes: T[], totals: ModeTotals): Ranked<T>[] {
  const sorted = modes
    .filter(({ runs }) => runs > 0)
    .sort(
      (a, b) =>
        weight(b, totals) - weight(a, totals) || b.runs - a.runs || (a.key < b.key ? -1 : 1),
    );
  const leading: { key: string; ids: Set<string | number> }[] = [];
  const ranked = sorted.map((mode): Ranked<T> => {
    const common = rateInSuccesses(mode, totals) >= COMMON;
    const ids = mode.runIds ?? [];
    const holder = leading.find((other) => {
      const shared = ids.filter((id) => other.ids.has(id)).length;
      return shared > 1 && shared >= REPEATS * ids.length && shared >= MOST_OF * other.ids.size;
    });
    if (!holder && !common && leading.length < MOST_COMPARED) {
      leading.push({ key: mode.key, ids: new Set(ids) });
    }
    return { ...mode, common, within: holder?.key ?? null };
  });
  const tier = ({ common, within }: Ranked<T>) => (common ? 2 : within ? 1 : 0);
  return ranked.sort((a, b) => tier(a) - tier(b));
}
