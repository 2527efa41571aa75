import type { Part, Step } from '../trace/step';
import { summariseStep } from '../trace/summary';
import { fingerprint } from './fingerprint';
import { LoopFinder } from './loops';
import { PageChanges } from './page-changes';
import type { Patterns } from './schemas';

const SHORTEST_REPEAT = 400;
const MOST_OPEN_CALLS = 200;

type Result = Extract<Part, { type: 'tool_result' }>;
interface OpenCall {
  step: number;
  part: Extract<Part, { type: 'tool_call' }>;
  alone: boolean;
}

/** What can be seen only across steps. Steps are added in order, so a run need not fit in memory. */
export class PatternFinder {
  private readonly found: Omit<Patterns, 'loops'> = {
    repeats: [],
    results: [],
    images: [],
    pages: [],
  };
  private readonly pages = new PageChanges();
  private readonly loops = new LoopFinder();
  private readonly firstSeen = new Map<string, number>();
  private openCalls: OpenCall[] = [];

  add(step: Step): void {
    this.loops.add(step);
    const alone = step.parts.filter((part) => part.type === 'tool_call').length === 1;
    step.parts.forEach((part, index) => {
      const at = { step: step.number, part: index };
      if (part.type === 'image') {
        if (part.digest) this.found.images.push({ ...at, digest: part.digest });
      } else if (part.type === 'tool_call') {
        this.openCalls.push({ step: step.number, part, alone });
        if (this.openCalls.length > MOST_OPEN_CALLS) this.openCalls.shift();
      } else {
        if (part.type === 'tool_result') this.pair(at, part);
        const change = this.pages.add(at, part.text);
        if (change) this.found.pages.push(change);
        if (part.text.length >= SHORTEST_REPEAT) this.noteText(at, part.text);
      }
    });
  }

  patterns(): Patterns {
    return { ...this.found, loops: this.loops.loops() };
  }

  private noteText(at: { step: number; part: number }, text: string): void {
    const key = fingerprint(text);
    const first = this.firstSeen.get(key);
    if (first === undefined) this.firstSeen.set(key, at.step);
    else if (first < at.step) this.found.repeats.push({ ...at, of: first });
  }

  private pair(at: { step: number; part: number }, result: Result): void {
    const candidates = this.openCalls.filter(({ part }) =>
      result.callId && part.callId ? part.callId === result.callId : part.name === result.name,
    );
    // Sources reuse ids, so the latest step wins; within it, results come in the order of the calls.
    const call = candidates.find(({ step }) => step === candidates.at(-1)?.step);
    if (!call) return;
    this.openCalls = this.openCalls.filter((other) => other !== call);
    if (call.step === at.step || (call.alone && call.step === at.step - 1)) return;
    const summary = summariseStep({ parts: [call.part] });
    this.found.results.push({ ...at, call: call.step, summary });
  }
}

export function findPatterns(steps: Step[]): Patterns {
  const finder = new PatternFinder();
  for (const step of steps) finder.add(step);
  return finder.patterns();
}

/** Part indexes in reading order: a result follows its call when one step holds both. */
export function readingOrder(parts: Part[]): number[] {
  const callAt = new Map<string, number>();
  const ranks = parts.map((part, index) => {
    if (part.type === 'tool_call' && part.callId) callAt.set(part.callId, index);
    const call = part.type === 'tool_result' && part.callId ? callAt.get(part.callId) : undefined;
    return { index, rank: call ?? index };
  });
  return ranks.sort((a, b) => a.rank - b.rank).map(({ index }) => index);
}
