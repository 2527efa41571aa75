import type { FileFormat, PartDraft, RunDraft, StepDraft } from '../format';
import { callPart, chatTools, contentParts, joinedText, resultParts, roleOf } from '../messages';
import { base64Image, imagePart } from '../shared/image';
import { LogClock } from '../shared/usage';
import {
  asBoolean,
  asText,
  fieldsOf,
  objectsIn,
  optionalText,
  type Fields,
} from '../shared/values';
import { AGENT, exitFailed, thought } from './events';

const KIND = /^(Action|Observation|Message|SystemPrompt|AgentError|ConversationStateUpdate)Event$/;

/** The SDK's image block holds a list of addresses. */
function sdkParts(content: unknown): PartDraft[] {
  return [content].flat().flatMap((block) => {
    const urls = fieldsOf(block).image_urls;
    return Array.isArray(urls) ? urls.map((url) => imagePart(asText(url))) : contentParts([block]);
  });
}

function actionParts(event: Fields): PartDraft[] {
  const said = joinedText(sdkParts(event.thought));
  const reasoning = asText(event.reasoning_content);
  const call = event.tool_call ?? { name: event.tool_name, args: event.action };
  return [
    ...thought(said.includes(reasoning.trim()) ? '' : reasoning),
    ...thought(said),
    { ...callPart(call), callId: optionalText(event.tool_call_id) },
  ];
}

function resultStep(event: Fields): StepDraft {
  const { kind: _kind, screenshot_data: screenshot, ...observation } = fieldsOf(event.observation);
  const metadata = fieldsOf(observation.metadata);
  const refusal = event.error ?? event.rejection_reason;
  const parts = sdkParts(
    refusal ?? observation.content ?? observation.output ?? JSON.stringify(observation),
  );
  const name = optionalText(event.tool_name);
  const isError =
    refusal != null || asBoolean(observation.is_error) || exitFailed(observation.exit_code);
  const text = asText(metadata.prefix) + joinedText(parts) + asText(metadata.suffix);
  return {
    actor: name ?? 'environment',
    role: 'tool',
    parts: [
      ...resultParts(text, { name, callId: optionalText(event.tool_call_id), isError }),
      ...parts.filter((part) => part.type === 'image'),
      ...(screenshot ? [base64Image(asText(screenshot))] : []),
    ],
  };
}

/** Undefined for state updates, which hold settings and counters that the agent never saw. */
function sdkStep(event: Fields): StepDraft | undefined {
  if (event.kind === 'ActionEvent')
    return { actor: AGENT, role: 'agent', parts: actionParts(event) };
  if (event.tool_call_id) return resultStep(event);
  if (event.llm_message) {
    const message = fieldsOf(event.llm_message);
    const role = roleOf(asText(message.role ?? event.source));
    const content = sdkParts([message.content, event.extended_content].flat());
    return { actor: role, role, parts: [...thought(message.reasoning_content), ...content] };
  }
  const failure = event.error ?? event.detail;
  if (failure)
    return { actor: 'environment', role: 'tool', error: true, parts: contentParts(failure) };
  const parts = sdkParts([event.system_prompt, event.dynamic_context, event.summary]);
  return parts.length ? { actor: 'system', role: 'system', parts } : undefined;
}

export function isSdkEvent(event: Fields): boolean {
  return KIND.test(asText(event.kind)) && 'source' in event;
}

export function sdkConversation(events: Fields[]): Pick<RunDraft, 'agent' | 'tools' | 'steps'> {
  const clock = new LogClock();
  const steps = events.flatMap((event) => {
    const step = sdkStep(event);
    if (step) clock.stamp(step, event.timestamp);
    return step ? { sourceRef: optionalText(event.id), ...step } : [];
  });
  const tools = chatTools(events.find((event) => event.kind === 'SystemPromptEvent')?.tools);
  return { agent: 'OpenHands', tools, steps };
}

function listed(records: unknown[]): Fields[] {
  return objectsIn(records).flatMap((record) =>
    record.kind ? [record] : objectsIn(record.events ?? record.items),
  );
}

const EVENT_FILE = /^event-\d+-/;

export const openHandsSdk: FileFormat = {
  id: 'openhands',
  name: 'OpenHands',
  unit: 'file',
  detect: (head) => listed(head).some(isSdkEvent),
  async *read(records, { file, defaultId }) {
    let events = listed(records);
    let sourceId = defaultId;
    // A saved conversation is a folder with one file an event. The first reads them all.
    if (EVENT_FILE.test(file.name)) {
      const files = (await file.list()).filter(({ name }) => EVENT_FILE.test(name));
      if (files[0]?.path !== file.path) return;
      events = [];
      for (const each of files) events.push(...listed(await each.records()));
      sourceId = file.folders.find((folder) => folder !== 'events') ?? defaultId;
    }
    const run = { ...sdkConversation(events), sourceId, source: { name: 'OpenHands' } };
    yield { type: 'run', run };
  },
};
