import type { Grading, GradingItem } from '@/lib/core/trace/grading';
import type { StepDraft } from '../format';
import { textOf } from '../shared/transcript';
import {
  asBoolean,
  asText,
  at,
  fieldsOf,
  isObject,
  objectsIn,
  outcomeOf,
  parseEmbedded,
  textAt,
  type Fields,
} from '../shared/values';
import { callGrading, changesState, type ExpectedCall } from './calls';

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

function expectedCall(action: Fields): ExpectedCall {
  return {
    name: asText(action.name),
    arguments: parseEmbedded(action.kwargs ?? action.arguments) ?? {},
    compared: Array.isArray(action.compare_args) ? action.compare_args.map(asText) : undefined,
  };
}

/** A difference that the grader let pass is shown, but is no failure. */
function excused(item: GradingItem): GradingItem {
  if (item.passed !== false) return item;
  const explanation = [item.explanation, 'The grader did not count this against the run.'];
  return { ...item, passed: null, explanation: explanation.filter(Boolean).join(' ') };
}

/** The grader compares final states, not calls, so its word on the state overrules the calls. */
function withState(calls: Grading, stateMatches: boolean | undefined): Grading {
  if (stateMatches) return calls.map(excused);
  if (stateMatches === undefined || calls.some(({ passed }) => passed === false)) return calls;
  const explanation = 'The final state is not the expected one, though no call differs.';
  return [...calls, { name: 'Final state', passed: false, steps: [], explanation }];
}

function outputItem(output: string, met: unknown, steps: StepDraft[]): GradingItem {
  const passed = asBoolean(met) ?? null;
  // The graders ignore case and commas.
  const says = (step: StepDraft) =>
    step.role === 'agent' &&
    textOf(step)?.toLowerCase().replaceAll(',', '').includes(output.toLowerCase());
  const step = passed === false ? 0 : steps.findIndex(says) + 1;
  return {
    name: 'Required output',
    passed,
    expected: output,
    steps: step ? [step] : [],
    explanation: passed === false ? 'The agent never told the user this.' : undefined,
  };
}

function unfinishedItem(steps: StepDraft[], reason?: string): GradingItem {
  return {
    name: 'Conversation finished',
    passed: false,
    actual: reason,
    steps: [steps.length],
    explanation: 'The run was stopped before it could be graded.',
  };
}

/** From the `info` of a tau-bench result. */
export function tauGrading(info: unknown, reward: unknown, steps: StepDraft[]): Grading {
  const outcome = outcomeOf(reward);
  const actions = at(info, 'task.actions');
  const calls = Array.isArray(actions)
    ? callGrading(objectsIn(actions).map(expectedCall), steps)
    : [];
  const verdict = fieldsOf(at(info, 'reward_info.info'));
  const met = fieldsOf(verdict.outputs);
  const outputs = new Set([...listOf(at(info, 'task.outputs')).map(asText), ...Object.keys(met)]);
  const isUnfinished = outcome === 'failed' && at(info, 'reward_info') === null;
  // A verdict on outputs replaces the one on the state. If it is good, the state was at fault.
  const hasOnlyStateLeft = outcome === 'failed' && asBoolean(verdict.r_outputs);
  const stateMatches =
    outcome === 'succeeded' || (hasOnlyStateLeft ? false : asBoolean(verdict.r_actions));
  return [
    ...withState(calls, stateMatches),
    ...[...outputs].map((output) => outputItem(output, met[output], steps)),
    ...(isUnfinished ? [unfinishedItem(steps)] : []),
  ];
}

function tau2Calls(task: unknown, result: Fields, steps: StepDraft[]): Grading {
  const checks = objectsIn(result.action_checks);
  const actions = at(task, 'evaluation_criteria.actions');
  if (!Array.isArray(actions) && !checks.length && !at(task, 'evaluation_criteria')) return [];
  const expected = objectsIn(actions ?? checks.map(({ action }) => action)).map(expectedCall);
  const types = new Map(checks.map((check) => [textAt(check, 'action.name'), check.tool_type]));
  const writes = (tool: string) =>
    types.get(tool) ? types.get(tool) === 'write' : changesState(tool);
  const basis = listOf(result.reward_basis ?? at(task, 'evaluation_criteria.reward_basis'));
  // Where the actions themselves are graded, a look-up is required too.
  const isRequired = (tool: string) =>
    basis.includes('ACTION') && expected.some(({ name }) => name === tool);
  const calls = callGrading(expected, steps, (tool) => writes(tool) || isRequired(tool));
  const comparesState = !basis.length || basis.includes('DB');
  const matches = comparesState ? asBoolean(at(result, 'db_check.db_match')) : undefined;
  // Only a comparison of states holds an extra call against the run.
  const judged = calls.flatMap((item) => {
    if (item.expected) return [item];
    if (!writes(asText(at(item.actual, 'name')))) return [];
    return [comparesState && !matches ? item : excused(item)];
  });
  return matches && basis.includes('ACTION') ? judged : withState(judged, matches);
}

/** From a tau2-bench task and a simulation of it. */
export function tau2Grading(task: unknown, simulation: unknown, steps: StepDraft[]): Grading {
  const result = at(simulation, 'reward_info');
  if (!isObject(result)) return [];
  const reason = textAt(simulation, 'termination_reason');
  const outcome = outcomeOf(result.reward);
  const isUnfinished = outcome === 'failed' && reason && !/^(user|agent)_stop$/i.test(reason);
  const items: Grading = [
    ...tau2Calls(task, result, steps),
    ...objectsIn(result.communicate_checks).map(({ info, met }) =>
      outputItem(asText(info), met, steps),
    ),
    ...objectsIn(result.env_assertions).map(({ env_assertion: assertion, met }) => ({
      name: `State check: ${textAt(assertion, 'func_name') ?? 'unnamed'}`,
      passed: asBoolean(met) ?? null,
      expected: at(assertion, 'arguments'),
      steps: [],
      explanation: textAt(assertion, 'message'),
    })),
    ...objectsIn(result.nl_assertions).map((check) => ({
      name: 'Assertion',
      passed: asBoolean(check.met) ?? null,
      expected: check.nl_assertion,
      steps: [],
      explanation: textAt(check, 'justification'),
    })),
    ...(isUnfinished ? [unfinishedItem(steps, reason)] : []),
  ];
  return outcome === 'succeeded' ? items.map(excused) : items;
}
