import type { Grading } from '@/lib/core/trace/grading';
import type { RunFacts, SourceFile } from '../format';
import { passedOf } from '../grading/results';
import { perFolder } from '../shared/neighbours';
import { asNumber, at, fieldsOf, isObject, outcomeOf, stated, textAt } from '../shared/values';
import { isAtif } from './schema';

/** The reward named `reward`, or the only one. A verifier that never ran gives none. */
function rewardOf(rewards: unknown): number | undefined {
  if (!isObject(rewards)) return undefined;
  const values = Object.values(rewards);
  return asNumber(values.length === 1 ? values[0] : rewards.reward);
}

function gradingOf(result: unknown): Grading {
  const rewards = Object.entries(fieldsOf(at(result, 'verifier_result.rewards')));
  const items: Grading = rewards.map(([name, value]) => ({
    name: `Verifier: ${name}`,
    passed: passedOf(outcomeOf(value)),
    actual: value,
    steps: [],
  }));
  const actual = textAt(result, 'exception_info.exception_type');
  if (!actual) return items;
  const explanation = textAt(result, 'exception_info.exception_message');
  return [...items, { name: 'Trial finished', passed: false, actual, steps: [], explanation }];
}

/** What a Harbor trial's result tells. Its `config` can hold keys, so it is left behind. */
export function harborFacts(result: unknown): RunFacts {
  const benchmark = textAt(result, 'source');
  const rewards = at(result, 'verifier_result.rewards');
  const score = rewardOf(rewards);
  return {
    taskId: [benchmark, textAt(result, 'task_name')].filter(Boolean).join('/') || undefined,
    trial: textAt(result, 'trial_name'),
    benchmark,
    outcome: score === undefined ? undefined : outcomeOf(score),
    score,
    grading: gradingOf(result),
    metadata: stated({
      rewards,
      exception: textAt(result, 'exception_info.exception_type'),
      exceptionMessage: textAt(result, 'exception_info.exception_message'),
    }),
  };
}

/** The trial that holds `agent/trajectory.json`. A job's `result.json` names no trial. */
export async function trialFacts(file: SourceFile): Promise<RunFacts> {
  const trial = file.folders[0] === 'agent' ? '../' : '';
  const result = await file.beside(`${trial}result.json`);
  if (textAt(await result?.peek(), 'trial_name')) return harborFacts(await result?.json());
  const reward = await file.beside(`${trial}verifier/reward.txt`);
  const score = asNumber(await reward?.text());
  return { score, outcome: outcomeOf(score) };
}

const holdsAtif = perFolder(async (files) => {
  const trajectory = files.find(({ name, isInput }) => isInput && name === 'trajectory.json');
  return isAtif(await trajectory?.peek());
});

/** A trial also keeps the agent's own logs and a dump of each model call. They repeat the run. */
export async function isTrialLog(file: SourceFile): Promise<boolean> {
  const depth = file.folders.indexOf('agent');
  if (depth < 0 || !/\.(jsonl?|traj|txt)$/.test(file.name)) return false;
  const trajectory = await file.beside(`${'../'.repeat(depth)}trajectory.json`);
  if (!trajectory || trajectory === file || !(await holdsAtif(trajectory))) return false;
  return !isAtif(await file.peek());
}
