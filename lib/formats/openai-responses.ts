import { z } from 'zod';
import type { Grading } from '@/lib/core/trace/grading';
import { harborFacts } from './atif/harbor';
import type { FileFormat, RecordFormat, RunDraft, RunFacts, StepDraft } from './format';
import { answerGrading, patchGrading, testGrading } from './grading/results';
import { tau2Grading } from './grading/tau';
import { recordFacts } from './openai-chat';
import { isToolItem, responseItemSteps } from './shared/response-items';
import { closingText, nameResults, statedTask, systemStep } from './shared/transcript';
import { setUsage, tokensOf } from './shared/usage';
import {
  asText,
  at,
  isObject,
  objectsIn,
  optionalText,
  parseEmbedded,
  stated,
  textAt,
  type Fields,
} from './shared/values';
import { tau2TaskFacts } from './tau2-bench';

const FORMAT = { id: 'openai-responses', name: 'OpenAI Responses' };
const SOURCE = { name: FORMAT.name };
const itemsSchema = z.array(z.record(z.string(), z.unknown()));

function itemSteps(items: unknown): StepDraft[] {
  const steps = itemsSchema
    .parse(items)
    .flatMap((item, index) => responseItemSteps(item, String(index)));
  return nameResults(steps);
}

/** The request and the response may each be nested in the record, or be the record itself. */
function exchangeOf(record: Fields) {
  const request = [record.responses_create_params, record.request].find(isObject) ?? record;
  const response = isObject(record.response) ? record.response : record;
  const input = request.input ?? request.items ?? request.messages ?? [];
  return { request, response, input };
}

/** NeMo Gym keeps each environment's own record beside the exchange. */
function environmentFacts(record: Fields, request: Fields): RunFacts {
  const domain = textAt(record, 'config.domain');
  if (domain && at(record, 'task.user_scenario')) return tau2TaskFacts(record.task, domain);
  if (at(record, 'metadata.trial_name')) return harborFacts(record.metadata);
  const benchmark = textAt(record, 'subset_for_metrics');
  const id = textAt(record, 'id');
  if (benchmark && id) return { benchmark, taskId: `${benchmark}/${id}` };
  return {
    task: textAt(request, 'metadata.problem_statement'),
    taskId: textAt(request, 'metadata.instance_id'),
    benchmark: textAt(request, 'metadata.dataset_name'),
    reference: textAt(parseEmbedded(at(request, 'metadata.instance_dict')), 'patch'),
  };
}

function gradingOf(record: Fields, run: RunDraft): Grading {
  if (at(record, 'result.reward_info')) return tau2Grading(record.task, record.result, run.steps);
  if (!('model_patch' in record)) return answerGrading(run);
  const finalAnswer = textAt(record, 'model_patch');
  return [...testGrading(record), ...patchGrading({ ...run, finalAnswer })];
}

export const responsesRecord: RecordFormat = {
  ...FORMAT,
  unit: 'record',
  detect(record) {
    const { response, input } = exchangeOf(record);
    const output = objectsIn(response.output);
    if (response.object === 'response' && !('extra' in record)) return true;
    if (output.some((item) => item.type === 'message' && item.role)) return true;
    return [...objectsIn(input), ...output].some(isToolItem);
  },
  *read(record, { defaultId }) {
    const { request, response, input } = exchangeOf(record);
    const asked = typeof input === 'string' ? [{ role: 'user', content: input }] : input;
    const steps = [
      ...systemStep('instructions', optionalText(request.instructions ?? response.instructions)),
      ...itemSteps([asked, response.output ?? []].flat()),
    ];
    // A rollout's usage covers many model calls, and does not say what each one took.
    const output = objectsIn(response.output);
    if (
      output.length &&
      output.every((item) => !/_output$/.test(asText(item.type)) && item.role !== 'user')
    ) {
      setUsage(steps.at(-1), tokensOf(response.usage));
    }
    const tools = request.tools ?? response.tools;
    const facts = recordFacts({ ...record, tools }, textAt(response, 'id') ?? defaultId);
    const run: RunDraft = {
      ...facts,
      task: facts.task ?? statedTask(steps),
      trial: facts.trial ?? textAt(record, '_ng_rollout_index'),
      model: textAt(response, 'model') ?? textAt(request, 'model'),
      agent: facts.agent ?? textAt(record, 'agent_ref.name'),
      finalAnswer: textAt(record, 'model_patch') ?? closingText(steps),
      metadata: stated({
        error: textAt(response, 'error.message'),
        incomplete: textAt(response, 'incomplete_details.reason'),
      }),
      ...stated(environmentFacts(record, request)),
      source: SOURCE,
      steps,
    };
    yield { type: 'run', run: { ...run, grading: run.grading ?? gradingOf(record, run) } };
  },
};

/** A bare list of items, as the Agents SDK's `to_input_list()` gives. */
export const responsesList: FileFormat = {
  ...FORMAT,
  unit: 'file',
  detect: (head) =>
    objectsIn(head).some(
      (item) =>
        (isToolItem(item) && ('call_id' in item || 'status' in item)) ||
        (item.type === 'reasoning' && 'summary' in item),
    ),
  *read(items, { defaultId }) {
    const steps = itemSteps(items);
    const finalAnswer = closingText(steps);
    yield { type: 'run', run: { sourceId: defaultId, finalAnswer, source: SOURCE, steps } };
  },
};
