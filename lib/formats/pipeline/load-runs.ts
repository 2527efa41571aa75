import type { Run } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import type { Entry } from '../files/entry';
import type { AddressedEvent, ReadOptions } from './events';
import type { Image } from './finish-run';
import type { Problem } from './problem';
import { readRuns } from './read-runs';
import { RunSet } from './run-set';

export interface Loaded {
  runs: Run[];
  rejected: Problem[];
  warnings: Problem[];
  skipped: Problem[];
}

export interface LoadOptions extends ReadOptions {
  onImage?: (image: Image) => void | Promise<void>;
  /** Gives what to hold in memory in place of a run's steps, for a caller that keeps them itself. */
  holdSteps?: (steps: Step[]) => Step[] | Promise<Step[]>;
}

/** Every run that the inputs hold, in memory, with duplicates merged and labels joined. */
export async function loadRuns(
  inputs: (string | Entry)[],
  options: LoadOptions = {},
): Promise<Loaded> {
  const problems = {
    rejected: [] as Problem[],
    warning: [] as Problem[],
    skipped: [] as Problem[],
  };
  const set = new RunSet((type, problem) => problems[type].push(problem));
  const addressed: AddressedEvent[] = [];
  for await (const event of readRuns(inputs, options)) {
    if ('problem' in event) problems[event.type].push(event.problem);
    else if ('to' in event) addressed.push(event);
    else if (event.type === 'run') {
      const steps = (await options.holdSteps?.(event.run.steps)) ?? event.run.steps;
      set.add({ ...event, run: { ...event.run, steps } });
      for (const image of event.images) await options.onImage?.(image);
    }
  }
  set.join(addressed);
  const { rejected, warning: warnings, skipped } = problems;
  return { runs: [...set.runs.values()], rejected, warnings, skipped };
}
