import type { Part } from './step';

/** Marks text that a model was sent, where one step holds both a prompt and its reply. */
export function promptPart(role: string, text: string): Part {
  return { type: 'text', text: `[Prompt: ${role}]\n${text}\n[End of prompt]` };
}

export function isPromptPart(part: Part): boolean {
  return part.type === 'text' && part.text.startsWith('[Prompt: ');
}
