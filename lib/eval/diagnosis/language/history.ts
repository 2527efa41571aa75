import {
  nodesOf,
  type CallFilter,
  type Constraint,
  type Scalar,
} from '@/lib/core/constraints/language';
import type { Call, Message, Result, RunEvent } from '../events';
import { Vocabulary } from '../identifiers';

export const MOST_VALUES = 1000;

function children(node: unknown, key: string): unknown[] {
  if (typeof node !== 'object' || node === null) return [];
  if (key === '*') return Object.values(node);
  if (Array.isArray(node) && !/^\d+$/.test(key)) return [];
  return Object.hasOwn(node, key) ? [Reflect.get(node, key)] : [];
}

function isScalar(node: unknown): node is Scalar {
  return ['string', 'number', 'boolean'].includes(typeof node);
}

/** The scalars at a dotted path. A list at the end gives its items; too many count as unknown. */
export function scalarsAt(data: unknown, path: string): Scalar[] {
  let nodes = [data];
  for (const key of path.split('.').filter(Boolean))
    nodes = nodes.flatMap((node) => children(node, key));
  const found = nodes.flat().filter(isScalar);
  return found.length > MOST_VALUES ? [] : found;
}

/** A JSON object in a result. A field that it lacks is looked up in the objects around it. */
export type Entry = { data: object; around?: Entry; result: Result };

const MOST_DEPTH = 12;

export function namesTool(tools: string[] | undefined, tool: string): boolean {
  return (tools ?? ['*']).some((name) =>
    name.endsWith('*') ? tool.startsWith(name.slice(0, -1)) : name === tool,
  );
}

/** What the constraints can ask about the run so far, indexed so that no answer needs a rescan. */
export class History {
  readonly words = {
    results: new Vocabulary(),
    user: new Vocabulary(),
    anywhere: new Vocabulary(),
  };
  readonly lastMessage: Partial<Record<Message['role'], Message>> = {};
  private readonly records = new Map<string, Map<string, Entry>>();
  private readonly latest = new Map<string[], Result | undefined>();
  private readonly tallies = new Map<CallFilter, Map<string, { count: number; first: Call }>>();
  private readonly wanted = new Set<unknown>();

  constructor(constraints: Constraint[], task: string) {
    for (const node of nodesOf(constraints)) {
      if ('record' in node) this.records.set(String(node.record), new Map());
      if ('latest' in node && 'from' in node) this.latest.set(node.from as string[], undefined);
      if ('calledBefore' in node) this.tallies.set(node.calledBefore as CallFilter, new Map());
      if ('count' in node) this.tallies.set(node.count as CallFilter, new Map());
      if ('appears' in node && 'in' in node) this.wanted.add(node.in);
    }
    this.words.anywhere.add(task);
  }

  record(key: string, value: Scalar): Entry | undefined {
    return this.records.get(key)?.get(String(value));
  }

  latestResult(from: string[]): Result | undefined {
    return this.latest.get(from);
  }

  /** The earlier calls that fit the filter and have not failed. */
  calls(filter: CallFilter, like?: Call): { count: number; first?: Call } {
    return this.tallies.get(filter)?.get(sameKey(filter, like)) ?? { count: 0 };
  }

  add(event: RunEvent): void {
    const fromUser = event.kind === 'message' && event.role === 'user';
    if (this.wanted.has('anywhere')) this.words.anywhere.add(event.text);
    if (this.wanted.has('user') && fromUser) this.words.user.add(event.text);
    if (event.kind === 'message') {
      if (!event.thought) this.lastMessage[event.role] = event;
    } else if (event.kind === 'call') {
      this.tally(event, 1);
    } else if (event.failed) {
      if (event.call) this.tally(event.call, -1);
    } else {
      if (this.wanted.has('results')) this.words.results.add(event.text);
      for (const from of this.latest.keys()) {
        if (namesTool(from, event.tool)) this.latest.set(from, event);
      }
      if (this.records.size) this.index(event.data, event, 0);
    }
  }

  private tally(call: Call, change: number): void {
    for (const [filter, counts] of this.tallies) {
      if (!namesTool(filter.tool, call.tool)) continue;
      const key = sameKey(filter, call);
      const before = counts.get(key);
      const first = before?.count ? before.first : call;
      counts.set(key, { count: (before?.count ?? 0) + change, first });
    }
  }

  private index(data: unknown, result: Result, depth: number, around?: Entry): void {
    if (typeof data !== 'object' || data === null || depth > MOST_DEPTH) return;
    const entry = Array.isArray(data) ? around : { data, around, result };
    for (const [key, inner] of Object.entries(data)) {
      if (typeof inner === 'object') this.index(inner, result, depth + 1, entry);
      else if (entry) this.records.get(key)?.set(String(inner), entry);
    }
  }
}

function sameKey({ same = [] }: CallFilter, call?: Call): string {
  return JSON.stringify(same.map((path) => scalarsAt(call?.data, path).map(String)));
}
