import { parseIfJson } from '@/lib/core/json';
import type { Step, StepRole } from '@/lib/core/trace/step';
import { isUndone } from '@/lib/core/trace/undone';
import { placesOf, type Place } from './quote';

export type Call = Place & {
  kind: 'call';
  tool: string;
  /** The parsed arguments; undefined when they are not JSON. */
  data: unknown;
};

export type Result = Place & {
  kind: 'result';
  tool: string;
  data: unknown;
  failed: boolean;
  call?: Call;
};

export type Message = Place & { kind: 'message'; role: StepRole; thought: boolean };

export type RunEvent = Call | Result | Message;

/** A step with its calls parsed, and its results joined to the calls that they answer. */
export type ReadStep = {
  step: Step;
  events: RunEvent[];
  calls: Call[];
  results: Result[];
  messages: Message[];
};

const MOST_WAITING = 256;

/** Reads the steps of one run, in order. */
export function stepReader(): (step: Step) => ReadStep {
  let waiting: { call: Call; id?: string }[] = [];

  function answered(id?: string, tool?: string): Call | undefined {
    let at = id === undefined ? -1 : waiting.findLastIndex((entry) => entry.id === id);
    if (at < 0) {
      // Without a matching id, assume that results come in the order of the latest step's calls.
      const fitting = waiting.filter(
        (entry) => (!id || !entry.id) && (!tool || entry.call.tool === tool),
      );
      const first = fitting.find((entry) => entry.call.step === fitting.at(-1)?.call.step);
      at = first ? waiting.indexOf(first) : -1;
    }
    return at < 0 ? undefined : waiting.splice(at, 1)[0]?.call;
  }

  return (step) => {
    // What the user took back neither breaks a rule nor satisfies one.
    if (isUndone(step)) return { step, events: [], calls: [], results: [], messages: [] };
    const flagged = step.parts.some((part) => part.type === 'tool_result' && part.isError);
    const events = placesOf(step).flatMap((place): RunEvent[] => {
      const part = step.parts[place.part];
      if (!part || part.type === 'image') return [];
      if (part.type === 'tool_call') {
        const data = place.text.trim() ? parseIfJson(place.text) : {};
        const call: Call = { ...place, kind: 'call', tool: part.name, data };
        waiting = [...waiting.slice(1 - MOST_WAITING), { call, id: part.callId }];
        return [call];
      }
      if (part.type === 'tool_result' || step.role === 'tool') {
        const result = part.type === 'tool_result' ? part : undefined;
        const call = answered(result?.callId, result?.name);
        const tool = call?.tool ?? result?.name ?? step.actor;
        const failed = result?.isError ?? (step.error && !flagged);
        return [{ ...place, kind: 'result', tool, data: parseIfJson(place.text), failed, call }];
      }
      const thought = part.type === 'thought';
      return place.text.trim() ? [{ ...place, kind: 'message', role: step.role, thought }] : [];
    });
    return {
      step,
      events,
      calls: events.filter((event) => event.kind === 'call'),
      results: events.filter((event) => event.kind === 'result'),
      messages: events.filter((event) => event.kind === 'message'),
    };
  };
}
