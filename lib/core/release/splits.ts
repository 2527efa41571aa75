import { z } from 'zod';
import { stableFraction } from '../random';
import { joinTasks } from '../trace/join-tasks';

export const SPLITS = ['train', 'validation', 'test'] as const;
export const splitSchema = z.enum(SPLITS);
export type Split = z.infer<typeof splitSchema>;

/** Nested shares of the training split, in per cent. */
export const SLICES = [10, 25, 50, 100] as const;

const percent = z.number().int().min(0).max(100);

export const splitSettingsSchema = z
  .object({ seed: z.number().int().min(0).max(2_000_000_000), validation: percent, test: percent })
  .refine(
    ({ validation, test }) => validation + test <= 100,
    'The validation and test shares add up to more than 100%',
  );
export type SplitSettings = z.infer<typeof splitSettingsSchema>;

export const DEFAULT_SPLITS: SplitSettings = { seed: 0, validation: 10, test: 20 };

export const placementSchema = z.object({
  taskId: z.string(),
  split: splitSchema,
  slice: z
    .literal(SLICES)
    .optional()
    .describe('The smallest training slice that holds the run; every larger one holds it too.'),
});
export type Placement = z.infer<typeof placementSchema>;

export interface TaskOfRun {
  id: string;
  taskId?: string | null;
  /** A digest of the task's text, which names the task when the source gives no id. */
  taskDigest: string;
}

/** A task's place depends on its own id and the settings alone, so other tasks never move it. */
export function placeTask(taskId: string, { seed, validation, test }: SplitSettings): Placement {
  const draw = stableFraction(`split:${seed}:${taskId}`) * 100;
  if (draw < test) return { taskId, split: 'test' };
  if (draw < test + validation) return { taskId, split: 'validation' };
  const depth = stableFraction(`slice:${seed}:${taskId}`) * 100;
  return { taskId, split: 'train', slice: SLICES.find((share) => depth < share) ?? 100 };
}

/**
 * Places every run by its task. `earlier` holds the places in earlier releases: a task keeps its own
 * even if it has since gained an id or been found under another.
 */
export function placeRuns(
  runs: TaskOfRun[],
  settings: SplitSettings,
  earlier: ReadonlyMap<string, Placement> = new Map(),
): Map<string, Placement> {
  const taskOf = (run: TaskOfRun): string => run.taskId || `text-${run.taskDigest}`;
  const idsOfText = new Map<string, Set<string>>();
  for (const run of runs) {
    const ids = idsOfText.get(run.taskDigest) ?? new Set();
    idsOfText.set(run.taskDigest, ids.add(taskOf(run)));
  }
  const groupOf = joinTasks([...idsOfText.values()].map((ids) => [...ids]));

  const kept = new Map<string, Placement>();
  for (const run of runs) {
    const [before, group] = [earlier.get(run.id), groupOf(taskOf(run))];
    const chosen = kept.get(group);
    // Where two tasks turn out to be one, what may have been trained on must not become a test.
    if (before && (!chosen || SPLITS.indexOf(before.split) < SPLITS.indexOf(chosen.split))) {
      kept.set(group, before);
    }
  }
  return new Map(
    runs.map((run) => {
      const group = groupOf(taskOf(run));
      return [run.id, { ...(kept.get(group) ?? placeTask(group, settings)), taskId: taskOf(run) }];
    }),
  );
}
