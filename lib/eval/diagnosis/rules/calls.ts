import type { BuiltInId } from '@/lib/core/constraints/built-in';
import { schemaBreach } from '@/lib/core/constraints/json-schema';
import type { RunStart } from '../../method';
import type { Call } from '../events';
import { identifiersOf, Vocabulary } from '../identifiers';
import { quoteFrom } from '../quote';
import { builtIn, inQuotes, type Breach, type Rule } from './rule';

function breach(id: BuiltInId, call: Call, detail: string, wanted?: string): Breach[] {
  const quote = quoteFrom(call, wanted);
  const shown = quote.quote ? quote : { quote: call.tool, step: call.step };
  return [{ violation: builtIn(id, call.step, detail, [shown]), call }];
}

/** Unknown tools, and arguments that are not JSON or break the schema. */
export function wellFormedCalls({ tools = [] }: RunStart): Rule {
  const schemas = new Map(tools.map((tool) => [tool.name, tool.parameters]));
  const tookJson = new Set<string>();

  function check(call: Call): Breach[] {
    const tool = inQuotes(call.tool);
    if (schemas.size && !schemas.has(call.tool)) {
      return breach('unknown-tool', call, `There is no tool ${tool}.`);
    }
    const schema = schemas.get(call.tool);
    if (call.data === undefined) {
      // Some tools take a command or a patch as plain text.
      const wantsJson = schema?.properties || tookJson.has(call.tool) || /^\s*\{/.test(call.text);
      const detail = `The arguments to ${tool} are not JSON.`;
      return wantsJson ? breach('arguments-not-json', call, detail) : [];
    }
    if (call.text.trimStart().startsWith('{')) tookJson.add(call.tool);
    const cause = schema && schemaBreach(schema, call.data);
    return cause ? breach('arguments-break-schema', call, `In the call to ${tool}: ${cause}`) : [];
  }

  return ({ calls }) => calls.flatMap(check);
}

export function unseenIdentifiers({ task, tools = [] }: RunStart): Rule {
  const seen = new Vocabulary();
  seen.add(task);
  seen.add(JSON.stringify(tools));

  return ({ step, events }) => {
    const breaches = events.flatMap((event) => {
      // The agent's own messages in this step are not counted as a source: mentioning a made-up
      // identifier before using it does not make it real.
      if (event.kind === 'result' || (event.kind === 'message' && step.role !== 'agent')) {
        seen.add(event.text);
      }
      if (event.kind !== 'call') return [];
      const unseen = identifiersOf(event).filter((id) => !seen.holds(id));
      const detail = `${unseen.slice(0, 3).map(inQuotes).join(', ')} appeared nowhere earlier.`;
      return unseen.length ? breach('unseen-identifier', event, detail, unseen[0]) : [];
    });
    for (const event of events)
      if (event.kind !== 'result' && step.role === 'agent') seen.add(event.text);
    return breaches;
  };
}
