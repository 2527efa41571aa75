import type { StepDraft } from '../format';
import { anthropicStep } from '../shared/anthropic-blocks';
import {
  nameResults,
  systemStep,
  textOf,
  withSubAgents,
  type SubAgent,
} from '../shared/transcript';
import { LogClock, setUsage, tokensOf } from '../shared/usage';
import { asBoolean, asText, at, parseEmbedded, textAt, type Fields } from '../shared/values';

/** The main conversation, or one sub-agent's. */
interface Thread {
  agentId?: string;
  steps: StepDraft[];
  /** By `message.id`: each block of a model's turn is logged on a line of its own. */
  turns: Map<string, StepDraft>;
  clock: LogClock;
}

function lineStep(line: Fields): StepDraft | undefined {
  const sourceRef = asText(line.uuid);
  if (line.subtype === 'compact_boundary') return systemStep(sourceRef, asText(line.content))[0];
  // A message that arrives while the agent works is logged as an attachment.
  if (at(line, 'attachment.type') === 'queued_command') {
    return anthropicStep('user', at(line, 'attachment.prompt'), sourceRef);
  }
  const role = textAt(line, 'message.role', 'type');
  if (asBoolean(line.isMeta) || (role !== 'user' && role !== 'assistant')) return undefined;
  const speaker = asBoolean(line.isCompactSummary) ? 'system' : role;
  const step = anthropicStep(speaker, at(line, 'message.content'), sourceRef);
  return asBoolean(line.isApiErrorMessage) ? { ...step, error: true } : step;
}

function append(thread: Thread, line: Fields): void {
  const step = lineStep(line);
  if (!step?.parts.length) return;
  const id = step.role === 'agent' ? textAt(line, 'message.id') : undefined;
  const turn = id && thread.turns.get(id);
  if (turn) turn.parts.push(...step.parts);
  else thread.steps.push(step);
  if (id && !turn) thread.turns.set(id, step);
  thread.clock.stamp(turn || step, line.timestamp);
  // Each line of a turn repeats its usage, and the last has the final count.
  setUsage(turn || step, { ...tokensOf(at(line, 'message.usage')), cost: line.costUSD });
}

function splitThreads(lines: Fields[]): { main: Thread; side: Thread[] } {
  const main: Thread = { steps: [], turns: new Map(), clock: new LogClock() };
  const side = new Set<Thread>();
  const byLine = new Map<unknown, Thread>();
  const byAgent = new Map<string | undefined, Thread>();
  for (const line of lines) {
    // A resumed session logs earlier lines again.
    if (line.uuid && byLine.has(line.uuid)) continue;
    let thread = main;
    if (asBoolean(line.isSidechain)) {
      const agentId = textAt(line, 'agentId');
      const known = agentId
        ? byAgent.get(agentId)
        : byLine.get(line.parentUuid ?? line.logicalParentUuid);
      thread =
        known && known !== main
          ? known
          : { agentId, steps: [], turns: new Map(), clock: new LogClock() };
      byAgent.set(agentId, thread);
      side.add(thread);
    }
    if (line.uuid) byLine.set(line.uuid, thread);
    append(thread, line);
  }
  return { main, side: [...side] };
}

/** The sub-agent that each call started, where its result names one. */
export function startedAgents(lines: Fields[]): Map<string | undefined, string> {
  const started = new Map<string | undefined, string>();
  for (const line of lines) {
    const agentId = textAt(line, 'toolUseResult.agentId');
    const [block] = [at(line, 'message.content')].flat();
    if (agentId) started.set(textAt(block, 'tool_use_id'), agentId);
  }
  return started;
}

function delegations(steps: StepDraft[]) {
  return steps.flatMap((step) =>
    step.parts.flatMap((part) =>
      part.type === 'tool_call' && (part.name === 'Task' || part.name === 'Agent')
        ? [{ step, callId: part.callId, input: parseEmbedded(part.arguments) }]
        : [],
    ),
  );
}

/** A session's steps. A sub-agent is matched to its call by id, or in older logs by its prompt. */
export function sessionSteps(lines: Fields[]): StepDraft[] {
  const { main, side } = splitThreads(lines);
  const started = startedAgents(lines);
  const open = delegations([main, ...side].flatMap(({ steps }) => steps));
  const subAgents = side.map(({ agentId, steps }): SubAgent => {
    const call =
      open.find(({ callId }) => agentId && started.get(callId) === agentId) ??
      open.find(({ input }) => textAt(input, 'prompt') === textOf(steps[0]));
    if (call) open.splice(open.indexOf(call), 1);
    const purpose = textAt(call?.input, 'description') ?? agentId;
    const kind = textAt(call?.input, 'subagent_type') ?? 'sub-agent';
    for (const step of steps) {
      if (step.role === 'agent') step.actor = purpose ? `${kind} (${purpose})` : kind;
    }
    return { parent: call?.step, steps };
  });
  return nameResults(withSubAgents(main.steps, subAgents));
}
