// Where a rerun starts, and what the command is told of it.
import { hash32 } from '@/lib/core/random';
import type { Arm } from '@/lib/core/replay/arms';
import type { Run } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import { sha256 } from '@/lib/formats/release/folder';
import { replayContext } from '@/lib/formats/release/replay-line';

export type Start = {
  run: Run;
  arm: Arm;
  step: number;
  /** The id of the correction that is tried, or of which this is the control. */
  replay?: string;
  /** Where that correction is masked, when its id comes from the masked text. */
  masked?: string;
  /** What stands at `step`. Without it, the agent decides that step afresh. */
  last?: Step;
  assisted?: boolean;
  method?: string;
  feedback?: string;
};

export type Rerun = Start & {
  attempt: number;
  seed: number;
  /** Stands for all that the command is given, so an outcome is reused only for the same input. */
  key: string;
};

export type Attempts = { attempts: number; seed: number };

/** Every rerun has a seed of its own, because the intervals take the arms to be independent. */
export function attemptAt(start: Start, attempt: number, seed: number): Rerun {
  const { run, arm, step, replay, method, feedback, last } = start;
  const name = JSON.stringify([seed, run.id, arm, step, replay, method, attempt]);
  const key = sha256(JSON.stringify([name, feedback, last?.parts.length])).slice(0, 20);
  return { ...start, attempt, seed: hash32(name) >>> 1, key };
}

export function attemptsAt(start: Start, { attempts, seed }: Attempts): Rerun[] {
  return Array.from({ length: attempts }, (_, at) => attemptAt(start, at + 1, seed));
}

/** What the command reads: a line of exports/replay.jsonl, with more fields. */
type Request = ReturnType<typeof replayContext> &
  Pick<Rerun, 'arm' | 'step' | 'attempt' | 'seed' | 'feedback'> & {
    formatVersion: 1;
    replay: string;
    assisted: boolean;
    steps: Step[];
  };

export function requestOf({
  run,
  arm,
  step,
  last,
  attempt,
  seed,
  feedback,
  ...rerun
}: Rerun): Request {
  return {
    formatVersion: 1,
    replay: rerun.replay ?? `${run.id}-step-${step}`,
    ...replayContext(run),
    step,
    assisted: rerun.assisted ?? false,
    ...{ arm, attempt, seed, feedback },
    steps: [...run.steps.slice(0, step - 1), ...(last ? [last] : [])],
  };
}

/** A step as it was decided, without the results that it holds, so that its calls are made again. */
export function asDecided(step: Step): Step {
  const call = step.parts.findIndex(({ type }) => type === 'tool_call');
  const result = step.parts.findIndex(({ type }, at) => type === 'tool_result' && at > call);
  return call < 0 || result < 0 ? step : { ...step, parts: step.parts.slice(0, result) };
}
