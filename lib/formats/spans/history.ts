import { canonicalJson } from '@/lib/core/json';
import type { PartDraft, StepDraft } from '../format';
import { parseEmbedded } from '../shared/values';
import type { CallPart, Message, ResultPart } from './span';

/** Room for a wrapper such as `{"result": ...}` around a tool's output. */
const WRAPPER_LETTERS = 24;

/**
 * How many results that no prompt has repeated are still looked for. A prompt that cuts results
 * short never repeats them, and searching them all for ever would take quadratic time.
 */
const MOST_AWAITED = 64;

export interface Call {
  part: CallPart;
  step: StepDraft;
  answered: boolean;
}

function canonical(text: string): string {
  return canonicalJson(parseEmbedded(text || '{}'));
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

/** Both are given as their `letters`. */
function saysNoMore(text: string, shown: string): boolean {
  return (
    shown.includes(text) || (text.length - shown.length <= WRAPPER_LETTERS && text.includes(shown))
  );
}

function addTo<T>(lists: Map<string, T[]>, key: string, item: T): void {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  list.push(item);
}

interface Awaited {
  result: ResultPart;
  letters: string;
  isEchoed: boolean;
}

/** What a run has shown so far, to tell a model call's new input from its repeated history. */
export class History {
  /** How often each part has been shown: a user who says "yes" twice is heard twice. */
  private readonly shown = new Map<string, number>();
  private readonly callsById = new Map<string, Call>();
  private readonly callsByName = new Map<string, Call[]>();
  private readonly idsAndNames = new Set<string>();
  /** Results from tool spans that no prompt has repeated yet. */
  private awaited: Awaited[] = [];
  private readonly awaitedById = new Map<string, Awaited[]>();

  said(parts: PartDraft[]): void {
    for (const key of parts.map(keyOf)) this.shown.set(key, (this.shown.get(key) ?? 0) + 1);
  }

  called(part: CallPart, step: StepDraft): void {
    const call = { part, step, answered: false };
    if (part.callId) this.callsById.set(part.callId, call);
    addTo(this.callsByName, part.name, call);
    this.idsAndNames.add(`${part.callId} ${part.name}`);
  }

  returned(result: ResultPart): void {
    const awaited = { result, letters: letters(result.text), isEchoed: false };
    this.awaited.push(awaited);
    if (result.callId) addTo(this.awaitedById, result.callId, awaited);
  }

  /** The model's call that a tool span or a result answers: by id, else arguments, else name. */
  findCall(wanted: { name?: string; callId?: string; arguments?: string }): Call | undefined {
    const byId = this.callsById.get(wanted.callId ?? '');
    if (byId || wanted.name === undefined) return byId;
    const named = this.callsByName.get(wanted.name) ?? [];
    while (named.at(-1)?.answered) named.pop();
    const from = named.findLastIndex(({ step }) => step !== named.at(-1)?.step) + 1;
    const latest = named.slice(from).filter(({ answered }) => !answered);
    if (latest.length < 2) return latest[0];
    const given = canonical(wanted.arguments ?? '');
    return latest.find(({ part }) => canonical(part.arguments) === given) ?? latest[0];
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
    const fresh = prompt.map(({ role, parts }) => ({ role, parts: parts.filter(isFresh) }));
    if (prompt.length)
      this.awaited = this.awaited.filter(({ isEchoed }) => !isEchoed).slice(-MOST_AWAITED);
    return fresh;
  }

  /** Whether a part only restates, in other words, a call or a result that has its own step. */
  private echoes(part: PartDraft): boolean {
    if (part.type === 'tool_call') return this.idsAndNames.has(`${part.callId} ${part.name}`);
    if (part.type !== 'tool_result') return false;
    const text = letters(part.text);
    // A result that names a known call belongs to it, even if its text matches another result.
    const id = part.callId ?? '';
    const echoed = this.callsById.has(id)
      ? this.awaitedById
          .get(id)
          ?.slice(-MOST_AWAITED)
          .find(
            (one) => !one.isEchoed && (text.includes(one.letters) || one.letters.includes(text)),
          )
      : this.awaited.find(
          (one) => !one.isEchoed && one.result.text !== '' && saysNoMore(text, one.letters),
        );
    if (!echoed) return false;
    echoed.isEchoed = true;
    const { result } = echoed;
    // The model can be told more than the span records, and some spans record nothing.
    if (!result.text || !saysNoMore(text, echoed.letters)) result.text = part.text;
    result.isError ??= part.isError;
    return true;
  }
}
