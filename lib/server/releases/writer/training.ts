import type { Step } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import type { FolderWriter } from '@/lib/formats/release/folder';
import { mayReshare, mayTrain, type Exporter } from './input';
import { applyCorrection, decisiveCorrection } from '@/lib/formats/release/replay-line';

interface Message {
  role: 'system' | 'user' | 'assistant' | 'tool';
  content: string;
  reasoning_content?: string;
  tool_call_id?: string;
  tool_calls?: { id?: string; type: 'function'; function: { name: string; arguments: string } }[];
}

const joined = (before: string | undefined, text: string): string =>
  before ? `${before}\n${text}` : text;

/** A step as chat messages. A result inside a step becomes a message of its own. */
function messagesOf(step: Step): Message[] {
  const messages: Message[] = [];
  let open: Message | null = null;
  for (const part of step.parts) {
    if (part.type === 'tool_result') {
      messages.push({ role: 'tool', content: part.text, tool_call_id: part.callId });
      open = null;
      continue;
    }
    if (!open) {
      open = { role: step.role === 'agent' ? 'assistant' : step.role, content: '' };
      messages.push(open);
    }
    if (part.type === 'tool_call') {
      const call = { name: part.name, arguments: part.arguments };
      (open.tool_calls ??= []).push({ id: part.callId, type: 'function', function: call });
    } else if (part.type === 'thought') {
      open.reasoning_content = joined(open.reasoning_content, part.text);
    } else {
      open.content = joined(open.content, part.type === 'image' ? '[image]' : partText(part));
    }
  }
  return messages;
}

/**
 * Prompt and completion, and chosen and rejected, in the conversational layouts that trainers such
 * as TRL read. Each split has its own files, so that a test run is not trained on by accident.
 */
export function trainingExporter(folder: FolderWriter): Exporter {
  return {
    async add({ run, placement, final }) {
      if (!mayTrain(run.source) || !mayReshare(run.source)) return;
      const correction = decisiveCorrection(final);
      const applied = correction && applyCorrection(run.steps, correction);
      if (!final || !correction || !applied) return;
      // A corrected user turn or tool result is nothing that an agent could learn to say.
      const { role, parts } = applied.corrected;
      if (role !== 'agent' || parts[correction.part]?.type === 'tool_result') return;

      const prompt = applied.before.flatMap(messagesOf);
      if (run.task && !prompt.some((message) => message.role === 'user')) {
        const afterSystem = prompt[0]?.role === 'system' ? 1 : 0;
        prompt.splice(afterSystem, 0, { role: 'user', content: run.task });
      }
      const example = {
        formatVersion: 1,
        run: run.id,
        step: correction.step,
        ...placement,
        source: run.source.name,
        licence: run.source.licence,
        origin: final.origin,
        assisted: final.assisted ?? false,
        failureClass: final.failureClass,
        tools: run.tools?.map((tool) => ({ type: 'function', function: tool })),
        prompt,
      };
      const chosen = messagesOf(applied.corrected);
      const rejected = messagesOf(applied.original);
      const uses = { supervised: { completion: chosen }, preference: { chosen, rejected } };
      for (const [trainingUse, answer] of Object.entries(uses)) {
        const file = `training/${trainingUse}-${placement.split}.jsonl`;
        await folder.line(file, { trainingUse, ...example, ...answer });
      }
    },
  };
}
