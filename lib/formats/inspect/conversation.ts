import { groupBy } from '@/lib/core/group-by';
import type { StepDraft } from '../format';
import { nameResults, nest } from '../shared/transcript';
import { setUsage } from '../shared/usage';
import { at, isObject, objectsIn, optionalText, type Fields } from '../shared/values';
import { callUsage, inputOf, modelCalls, replyOf, type ModelCall, type Scope } from './events';
import { inspectStep, withAttachments } from './message';

/** Each model call repeats the history. This keeps the messages that are new. */
class Replay {
  readonly steps: StepDraft[] = [];
  private readonly ids = new Set<unknown>();
  private readonly shown = new Map<Scope | undefined, Map<string, number>>();
  private readonly lastCaller = new Map<Scope | undefined, StepDraft>();

  constructor(private readonly resolve: (message: Fields) => Fields) {}

  add(messages: Fields[], sourceRef: string, call?: ModelCall): void {
    const scope = call?.scope;
    const shown = this.shown.get(scope) ?? new Map<string, number>();
    this.shown.set(scope, shown);
    const reply = call ? replyOf(call) : [];
    const met = new Map<string, number>();
    for (const [index, message] of [...messages, ...reply].entries()) {
      const step = inspectStep(this.resolve(message), `${sourceRef}/${index}`);
      const key = JSON.stringify([
        step.role,
        step.parts.map((part) => part.type === 'image' || part),
      ]);
      const times = (met.get(key) ?? 0) + 1;
      met.set(key, times);
      const repeated = this.ids.has(message.id) || times <= (shown.get(key) ?? 0);
      shown.set(key, Math.max(times, shown.get(key) ?? 0));
      if (message.id) this.ids.add(message.id);
      if (repeated && index < messages.length) continue;
      if (call && index >= messages.length) step.usage = callUsage(call);
      this.steps.push(nest(step, this.parentOf(scope)));
      if (step.role !== 'agent') continue;
      if (scope) step.actor = call?.agent ?? scope.name;
      this.lastCaller.set(scope, step);
    }
  }

  private parentOf(scope: Scope | undefined): StepDraft | undefined {
    return scope && (this.lastCaller.get(scope.outer) ?? this.parentOf(scope.outer));
  }
}

function withToolTimes(steps: StepDraft[], events: Fields[]): StepDraft[] {
  const byCall = groupBy(
    events.filter(({ event }) => event === 'tool'),
    ({ id }) => optionalText(id),
  );
  for (const step of steps) {
    const [part] = step.parts;
    const event = part?.type === 'tool_result' ? byCall.get(part.callId)?.shift() : undefined;
    setUsage(step, { startedAt: event?.timestamp, seconds: event?.working_time });
  }
  return steps;
}

/**
 * A sample's steps and tool schemas. `messages` is the whole run unless there were more model
 * calls than it has replies, as with sub-agents and compaction. Then the calls are replayed.
 */
export function readConversation(
  sample: Fields,
  messages: Fields[],
): { steps: StepDraft[]; tools: Fields[] } {
  const stored = [sample.attachments, at(sample, 'transcript.content')].filter(isObject);
  const attachments = new Map(stored.flatMap((each) => Object.entries(each)));
  const resolve = (message: Fields) => withAttachments(message, attachments);
  const events = objectsIn(sample.events ?? at(sample, 'transcript.events'));
  const calls = modelCalls(events);
  const offered = calls.flatMap(({ event }) => objectsIn(event.tools));
  const byName = new Map(offered.map((tool) => [optionalText(tool.name), tool]));
  const tools = [...byName.values()].map(resolve);

  const replies = messages.filter(({ role }) => role === 'assistant').length;
  if (calls.flatMap(replyOf).length <= replies && !calls.some(({ scope }) => scope)) {
    const steps = messages.map((message, index) => inspectStep(resolve(message), String(index)));
    // Worked examples come first, so a reply that has no id is counted from the end.
    const answered = calls.filter((call) => replyOf(call).length);
    const spoken = steps.filter(({ role }) => role === 'agent');
    const byId = new Map(messages.map(({ id }, index) => [id, id ? steps[index] : undefined]));
    for (const [index, call] of answered.entries()) {
      const step = byId.get(replyOf(call)[0]?.id) ?? spoken.at(index - answered.length);
      if (step) step.usage = callUsage(call);
    }
    return { steps: withToolTimes(nameResults(steps), events), tools };
  }
  const pool = objectsIn(sample.message_pool ?? at(sample, 'events_data.messages'));
  const replay = new Replay(resolve);
  for (const [index, call] of calls.entries()) {
    replay.add(inputOf(call, pool), `call-${index}`, call);
  }
  replay.add(messages, 'messages');
  return { steps: withToolTimes(nameResults(replay.steps), events), tools };
}
