import type { PartDraft, StepDraft } from '../format';
import { isObject, parseEmbedded } from '../shared/values';
import type { CallPart, Message, ResultPart } from './span';

/** Room for a wrapper such as `{"result": ...}` around a tool's output. */
const WRAPPER_LETTERS = 24;

export interface Call {
  part: CallPart;
  step: StepDraft;
  answered: boolean;
}

function canonical(text: string): string {
  const sorted = (_key: string, value: unknown): unknown =>
    isObject(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value;
  return JSON.stringify(parseEmbedded(text || '{}'), sorted);
}

function keyOf(part: PartDraft): string {
  if (part.type === 'tool_call') return `call ${part.name} ${canonical(part.arguments)}`;
  if (part.type === 'tool_result') return `result ${part.callId ?? ''} ${part.text}`;
  // smolagents adds its stop word to a reply before sending it back.
  if (part.type !== 'image') return `text ${part.text.replace(/<end_code>$/, '').trim()}`;
  return `image ${'bytes' in part ? Buffer.from(part.bytes).toString('base64') : part.ref}`;
}

/** Letters and digits alone, which survive a trip through JSON or Python's repr. */
function letters(text: string): string {
  return text
    .replace(/\\+u([0-9a-f]{4})/gi, (_all, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/\\+[nrt]|[^\p{L}\p{N}]/gu, '');
}

function holds(text: string, inner: string): boolean {
  return letters(text).includes(letters(inner));
}

function saysNoMore(text: string, shown: string): boolean {
  const extra = letters(text).length - letters(shown).length;
  return holds(shown, text) || (extra <= WRAPPER_LETTERS && holds(text, shown));
}

/** What a run has shown so far, to tell a model call's new input from its repeated history. */
export class History {
  /** How often each part has been shown: a user who says "yes" twice is heard twice. */
  private readonly shown = new Map<string, number>();
  private readonly calls: Call[] = [];
  /** Results from tool spans that no prompt has repeated yet. */
  private readonly awaited: ResultPart[] = [];

  said(parts: PartDraft[]): void {
    for (const key of parts.map(keyOf)) this.shown.set(key, (this.shown.get(key) ?? 0) + 1);
  }

  called(part: CallPart, step: StepDraft): void {
    this.calls.push({ part, step, answered: false });
  }

  returned(part: ResultPart): void {
    this.awaited.push(part);
  }

  /** The model's call that a tool span or a result answers: by id, else arguments, else name. */
  findCall(wanted: { name?: string; callId?: string; arguments?: string }): Call | undefined {
    const byId = this.calls.findLast(({ part }) => wanted.callId && part.callId === wanted.callId);
    if (byId) return byId;
    const open = this.calls.filter(({ part, answered }) => !answered && part.name === wanted.name);
    const latest = open.filter((call) => call.step === open.at(-1)?.step);
    const sameArguments = ({ part }: Call): boolean =>
      canonical(part.arguments) === canonical(wanted.arguments ?? '');
    return latest.find(sameArguments) ?? latest[0];
  }

  /** A prompt's messages, less every part that has been shown. */
  fresh(prompt: Message[]): Message[] {
    const counts = new Map<string, number>();
    const isFresh = (part: PartDraft): boolean => {
      const key = keyOf(part);
      const count = (counts.get(key) ?? 0) + 1;
      counts.set(key, count);
      if (count <= (this.shown.get(key) ?? 0)) return false;
      this.shown.set(key, count);
      return !this.echoes(part);
    };
    return prompt.map(({ role, parts }) => ({ role, parts: parts.filter(isFresh) }));
  }

  /** Whether a part only restates, in other words, a call or a result that has its own step. */
  private echoes(part: PartDraft): boolean {
    if (part.type === 'tool_call') {
      return this.calls.some(
        (call) => call.part.callId === part.callId && call.part.name === part.name,
      );
    }
    if (part.type !== 'tool_result') return false;
    // A result that names a known call belongs to it, even if its text matches another result.
    const isKnown = this.findCall({ callId: part.callId }) !== undefined;
    const echoed = this.awaited.find((result) =>
      isKnown
        ? result.callId === part.callId &&
          (holds(part.text, result.text) || holds(result.text, part.text))
        : result.text !== '' && saysNoMore(part.text, result.text),
    );
    if (!echoed) return false;
    this.awaited.splice(this.awaited.indexOf(echoed), 1);
    // The model can be told more than the span records, and some spans record nothing.
    if (!echoed.text || !saysNoMore(part.text, echoed.text)) echoed.text = part.text;
    echoed.isError ??= part.isError;
    return true;
  }
}
