import { hash32 } from '@/lib/core/random';
import type { Step } from '@/lib/core/trace/step';
import { stepText, stepTools } from '@/lib/core/trace/text';
import { distinctTerms, startAndEnd, isNumber } from '../words';
import { featureId, rowBuilder, type Row } from './sparse';

/** Kinds of wording that mean the same in any harness. None names an agent, a tool or a file. */
const CUES = Object.entries({
  trouble: /\b(?:error|exception|failed|traceback|not found|no results|denied|timed out)\b/,
  stuck: /\b(?:unable|cannot|could not|unfortunately|apolog|did not|not yet|incorrect|mistake)/,
  guess: /\b(?:assum|hypothetic|simulat|placeholder|suppos|likely|approximat|estimat|example)/,
  conclusion: /\b(?:therefore|thus|the answer|in conclusion|final answer|based on)\b/,
  approval: /\b(?:confirmed|verified|is correct|successfully|thank)/,
  code: /```/,
  link: /https?:\/\//,
});

/** A step as read when it arrives, knowing only the steps before it. */
export type StepFeatures = {
  step: Step;
  structure: Row;
  words: Row;
  cues: string[];
  terms: Set<string>;
  /** The words and numbers that the run had not held before. */
  fresh: string[];
  repeat: boolean;
};

/** 0, 1, 2, 3, then one bucket for each doubling. */
export function bucket(count: number): number {
  return count < 4 ? count : 2 + Math.floor(Math.log2(count));
}

/** Plain words only. Names of actors, identifiers, paths and file names are left out. */
function wordRow(text: string, step: Step, actors: Map<string, unknown>): Row {
  const plain = text.match(/(?<![\p{L}\d_./\\-])\p{Lu}?[\p{Ll}\p{Lo}]{2,}(?![\p{L}\d_/\\]|\.\w)/gu);
  const ids = new Set(stepTools(step).map((tool) => featureId(`tool ${tool}`)));
  for (const found of new Set(plain)) {
    const word = found.toLowerCase();
    if (!actors.has(word)) ids.add(featureId(`word ${word}`));
  }
  return { ids: [...ids], values: [] };
}

/** Reads a run one step at a time, at a cost that does not depend on how many came before. */
export function featureReader(task: string): (step: Step) => StepFeatures {
  const taskTerms = distinctTerms(startAndEnd(task, 4000));
  const known = new Set(taskTerms);
  const texts = new Set<number>();
  const actors = new Map<string, { order: number; turns: number }>();
  const tallies = new Map<string, number>();
  let previous: StepFeatures | undefined;

  /** How many times this was counted before. */
  function tally(key: string): number {
    const before = tallies.get(key) ?? 0;
    tallies.set(key, before + 1);
    return before;
  }

  return (step) => {
    const whole = stepText(step);
    const text = startAndEnd(whole, 6000);
    const lower = text.toLowerCase();
    const terms = distinctTerms(text);
    const fresh = [...terms].filter((term) => !known.has(term));
    for (const term of fresh) known.add(term);
    const repeat = texts.size === texts.add(hash32(text)).size;
    const cues = CUES.filter(([, pattern]) => pattern.test(lower)).map(([name]) => name);
    if (step.error) cues.push('error');
    const name = step.actor.toLowerCase();
    const actor = actors.get(name) ?? { order: actors.size, turns: 0 };
    actors.set(name, actor);

    const { row: structure, add } = rowBuilder();
    const { role, number } = step;
    const length = Math.log1p(whole.length);
    const novelty = fresh.length / (terms.size || 1);
    const numbers = Math.log1p(fresh.filter(isNumber).length);
    add(`role ${role}`);
    add(`step ${Math.min(number, 17)}`);
    add(`steps ${bucket(number)}`);
    add('position', Math.log(number) / 2);
    add(`${role} turn ${bucket(tally(role))}`);
    add(`actor turn ${bucket(actor.turns)}`);
    add(`actor order ${Math.min(actor.order, 4)}`);
    add('actor share', actor.turns++ / number);
    add('length', length / 4);
    add(`length ${Math.round(length)}`);
    add('novelty', novelty * 2);
    add(`${role} fresh words`, Math.log1p(fresh.length) / 3);
    add(`${role} fresh numbers`, numbers / 2);
    add(`${role} any fresh number`, numbers > 0);
    add('task overlap', [...terms].filter((t) => taskTerms.has(t)).length / (taskTerms.size || 1));
    add('repeat', repeat);
    add('nested', step.parent !== undefined);
    add(`errors before ${bucket(tallies.get('cue error') ?? 0)}`);
    for (const type of new Set(step.parts.map((part) => part.type))) add(`part ${type}`);
    for (const tool of stepTools(step)) add(`tool use ${bucket(tally(`${role} tool ${tool}`))}`);
    for (const cue of cues) {
      add(`${role} ${cue}`);
      add(`first ${cue}`, tally(`cue ${cue}`) === 0);
    }
    if (previous) {
      add(`${role} after ${previous.step.role}`);
      add('same actor', previous.step.actor === step.actor);
      add('numbers after an agent', previous.step.role === 'agent' ? numbers / 2 : 0);
      for (const cue of previous.cues) add(`after ${cue}`);
    }
    const words = wordRow(startAndEnd(whole, 2000), step, actors);
    return (previous = { step, structure, words, cues, terms, fresh, repeat });
  };
}
