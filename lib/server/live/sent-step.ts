import type { SentStep } from '@/lib/core/api/live';
import { Refusal } from '@/lib/core/errors';
import type { Part, Step } from '@/lib/core/trace/step';
import { stepTools } from '@/lib/core/trace/text';
import { finishStep } from '@/lib/formats/pipeline/finish-run';
import { asText } from '@/lib/formats/shared/values';

/** Fills in what a harness may leave out, and applies the limits of an import. */
export function toStep({ text, parts: given, ...sent }: SentStep): Step {
  if (text === undefined && !given) {
    throw new Refusal('invalid', `Step ${sent.number} has neither "text" nor "parts".`);
  }
  const parts = (given ?? []).map((part): Part =>
    part.type === 'tool_call' ? { ...part, arguments: asText(part.arguments ?? {}) } : part,
  );
  if (text !== undefined) parts.unshift({ type: 'text', text });
  const role = sent.role ?? (parts[0]?.type === 'tool_result' ? 'tool' : 'agent');
  const usual = { agent: 'assistant', tool: stepTools({ parts })[0], user: role, system: role };
  const actor = sent.actor ?? usual[role] ?? role;
  return finishStep({ ...sent, role, actor, parts }, sent.number);
}
