import type { PartDraft, SourceFile, StepDraft } from '../format';
import { callPart, contentParts, joinedText, resultParts, roleOf } from '../messages';
import { imagePart } from '../shared/image';
import { mediaNote, thoughtParts } from '../shared/transcript';
import { tokensOf, usageOf } from '../shared/usage';
import { asBoolean, asText, at, textAt } from '../shared/values';
import type { AtifStep } from './schema';

async function blockParts(block: unknown, file: SourceFile): Promise<PartDraft[]> {
  const path = textAt(block, 'source.path');
  if (!path) return contentParts([block]);
  const type = asText(at(block, 'type'));
  if (type !== 'image') return contentParts(mediaNote(type, path));
  return [/^(?:data|https?):/i.test(path) ? imagePart(path) : await file.image(path)];
}

async function messageParts(content: unknown, file: SourceFile): Promise<PartDraft[]> {
  const blocks = [content].flat();
  return (await Promise.all(blocks.map((block) => blockParts(block, file)))).flat();
}

/**
 * Results that name no call answer the last unanswered ones, in order. Terminus sends several
 * commands and reads the terminal once, after the last.
 */
async function observationParts(step: AtifStep, file: SourceFile): Promise<PartDraft[]> {
  const results = (step.observation?.results ?? []).filter(
    (result) => result.content != null || result.source_call_id,
  );
  const answered = new Set(results.map((result) => result.source_call_id));
  const unnamed = results.filter((result) => !result.source_call_id).length;
  const open = step.tool_calls.filter(
    (call) => !call.tool_call_id || !answered.has(call.tool_call_id),
  );
  const waiting = open.slice(Math.max(0, open.length - unnamed));
  const parts: PartDraft[] = [];
  for (const result of results) {
    const content = await messageParts(result.content, file);
    const text = joinedText(content);
    const callId = result.source_call_id ?? waiting.shift()?.tool_call_id;
    const flag = at(result.extra, 'is_error') ?? at(result.extra, 'tool_result_is_error');
    const unparsed = text.startsWith('Previous response had parsing errors') || undefined;
    parts.push(
      ...resultParts(text, { callId, isError: asBoolean(flag) ?? unparsed }),
      ...content.filter((part) => part.type === 'image'),
    );
  }
  return parts;
}

/** An ATIF step holds both the agent's turn and the tool results that followed it. */
export async function atifStep(
  step: AtifStep,
  context: { file: SourceFile; agent: string; sourceRef: string },
): Promise<StepDraft> {
  const role = roleOf(step.source);
  return {
    sourceRef: context.sourceRef,
    actor: role === 'agent' ? context.agent : step.source,
    role,
    parts: [
      ...thoughtParts(step.reasoning_content),
      ...(await messageParts(step.message, context.file)),
      ...step.tool_calls.map(callPart),
      ...(await observationParts(step, context.file)),
    ],
    // Copied context was paid for in the trajectory that it came from.
    usage: asBoolean(step.is_copied_context)
      ? undefined
      : usageOf({
          startedAt: step.timestamp,
          ...tokensOf(step.metrics),
          cost: at(step.metrics, 'cost_usd'),
        }),
  };
}
