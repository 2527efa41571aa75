import type { RunView, StepBody } from '@/lib/core/api/steps';
import { errorMessage } from '@/lib/core/errors';
import { BODY_WINDOW, OUTLINE_WINDOW } from '@/lib/core/reading/pages';
import { findPatterns } from '@/lib/core/reading/patterns';
import type { OutlineRow, Patterns } from '@/lib/core/reading/schemas';
import { countDescendants } from '@/lib/core/reading/visible-steps';
import { notesByStep } from '../parts/step-host';
import { actorColours } from '../step-heading';
import type { DataSlice, Slice } from './state';

function byNumber<T extends { number: number }>(items: T[]): Map<number, T> {
  return new Map(items.map((item) => [item.number, item]));
}

function fromOutline(sent: OutlineRow[]) {
  // A reader goes by what the step shows, whatever the source marked.
  const rows = sent.map((row) => ({ ...row, error: row.showsError ?? false }));
  const outline = byNumber(rows);
  const colours = actorColours(rows);
  const errors = rows.filter((row) => row.error).map((row) => row.number);
  const descendants = countDescendants(outline);
  return { outline, colours, errors, descendants, actors: [...colours.keys()] };
}

/** A page's line in the outline says what is new on it, which only the whole run can tell. */
function withPageChanges(outline: DataSlice['outline'], { pages }: Patterns): DataSlice['outline'] {
  const rows = new Map(outline);
  for (const { step, part, summary } of pages) {
    const row = rows.get(step);
    if (row && part === 0) rows.set(step, { ...row, summary });
  }
  return rows;
}

function fromPatterns(patterns: Patterns, known: DataSlice['outline']) {
  const outline = withPageChanges(known, patterns);
  const members = patterns.loops.flatMap((loop) => loop.steps.map((step) => [step, loop] as const));
  return { patterns, outline, notes: notesByStep(patterns), loopOf: new Map(members) };
}

export function dataSlice(view: RunView): Slice<DataSlice> {
  return (set, get) => {
    const { stepCount, outcome } = view.run;
    const pendingWindows = new Set<number>();
    const fail = (error: unknown): void => set({ problem: errorMessage(error) });
    // Bodies already on screen keep their identity, so they are not rendered again.
    const keep = (steps: StepBody[]): void =>
      set(({ bodies }) => ({ bodies: new Map([...byNumber(steps), ...bodies]) }));

    async function loadOutline(): Promise<void> {
      if (get().outline.size === stepCount) return;
      const windows = Array.from({ length: Math.ceil(stepCount / OUTLINE_WINDOW) }, (_, index) =>
        get().requests.outline(index * OUTLINE_WINDOW + 1),
      );
      set(fromOutline((await Promise.all(windows)).flat()));
    }

    return {
      ...fromOutline(view.outline),
      bodies: byNumber(view.steps),
      patterns: null,
      // The first screen's own repeats are known at once, so it does not move when the rest arrive.
      notes: notesByStep(findPatterns(view.steps)),
      loopOf: new Map(),
      successes: [],
      problem: null,

      async loadRest() {
        const { requests, patterns } = get();
        set({ problem: null });
        try {
          await loadOutline();
          await Promise.all([
            patterns ??
              requests.patterns().then((found) => set(fromPatterns(found, get().outline))),
            outcome !== null && requests.successes().then((successes) => set({ successes })),
          ]);
        } catch (error) {
          fail(error);
        }
      },

      loadBodies(steps) {
        for (const step of steps) {
          const from = step - ((step - 1) % BODY_WINDOW);
          if (get().bodies.has(step) || pendingWindows.has(from)) continue;
          pendingWindows.add(from);
          void get()
            .requests.bodies(from, BODY_WINDOW)
            .then(keep, fail)
            .finally(() => pendingWindows.delete(from));
        }
      },

      async loadStep(step) {
        const body = get().bodies.get(step);
        return body && !body.lengths ? body : get().requests.step(step);
      },
    };
  };
}
