import type { z } from 'zod';
import { sameData } from '@/lib/core/json';
import { categoryName, className } from '@/lib/core/labels/compare-classes';
import type { Finding } from '@/lib/core/labels/finding';
import { LUCK_NAMES, NODE_KIND_NAMES, VERDICT_NAMES } from '@/lib/core/labels/names';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import type { FieldChange } from '@/lib/core/release/comparison';
import type { Basis, labelLineSchema } from './lines';

type Line = z.infer<typeof labelLineSchema>;
/** A final label, with the taxonomies of its release. */
export type ReleasedLabel = { line: Line; taxonomies: Taxonomy[] };

type Key = Exclude<keyof Line, 'run'>;
type Words<K extends Key> = (
  value: NonNullable<Line[K]>,
  label: ReleasedLabel,
) => string | string[];

const BASIS_NAMES: Record<Basis, string> = {
  agreed: 'The reviewers agreed',
  single: 'One review',
  ruled: 'An adjudicator ruled',
  consensus: 'The reviewers reached a consensus',
  imported: 'Imported as final',
  unconfirmed: 'One of the reviewers ruled alone',
  open: 'An open label',
};

const yesOrNo = (on: boolean): string => (on ? 'Yes' : 'No');
const numbers = (steps: number[]): string => steps.join(', ');

function findingWords(finding: Finding, { line, taxonomies }: ReleasedLabel): string {
  const { step, impact, severity, actor, spreadTo, impactAt, recoveredAt, credit } = finding;
  const facts = [
    `Step ${step}`,
    categoryName(finding, line, taxonomies),
    impact && `${impact} impact`,
    severity,
    actor && `by ${actor}`,
    spreadTo?.length && `spread to ${numbers(spreadTo)}`,
    impactAt && `reached the outcome at ${impactAt}`,
    recoveredAt && `repaired at ${recoveredAt}`,
    credit && `found by ${credit}`,
  ];
  const said = [finding.description, ...(finding.evidence ?? []).map(({ quote }) => `“${quote}”`)];
  return [facts.filter(Boolean).join(', '), said.filter(Boolean).join(' ')]
    .filter(Boolean)
    .join(': ');
}

/** Every field of a final label: its name, and its value in words. A list has a line an item. */
const FIELDS: { [K in Key]: [name: string, words: Words<K>] } = {
  verdict: ['Verdict', (verdict) => VERDICT_NAMES[verdict]],
  steps: ['Step', numbers],
  alternatives: ['Alternative steps', numbers],
  failureClass: ['Class', (id, { line, taxonomies }) => className(line, taxonomies) ?? id],
  taxonomy: ['Taxonomy', (id, { taxonomies }) => taxonomies.find((t) => t.id === id)?.name ?? id],
  sourceClass: ['Class in the source’s words', String],
  actor: ['Responsible actor', String],
  shouldHave: ['What should have happened', String],
  reason: ['Reason', String],
  confidence: ['Confidence', String],
  findings: ['Findings', (findings, label) => findings.map((each) => findingWords(each, label))],
  unplaced: [
    'Findings at no step',
    (all) => all.map((f) => [f.location, f.sourceCategory].filter(Boolean).join(', ')),
  ],
  subgoals: [
    'Subgoals',
    (all) => all.map((s) => `${s.name}, steps ${s.from} to ${s.to}, ${s.met ? 'met' : 'not met'}`),
  ],
  criticalNodes: [
    'Critical steps',
    (all) =>
      all.map((n) => `${NODE_KIND_NAMES[n.kind]} at ${n.step}, ${n.sound ? 'sound' : 'unsound'}`),
  ],
  processQuality: ['Process quality', (score) => `${score} of 5`],
  outcomeQuality: ['Outcome quality', (score) => `${score} of 5`],
  luck: ['Luck', (flags) => flags.map((flag) => LUCK_NAMES[flag])],
  correction: ['Correction', ({ step, text }) => `Step ${step}: ${text}`],
  scores: [
    'The source’s scores',
    (all) => Object.entries(all).map(([name, score]) => `${name}: ${JSON.stringify(score)}`),
  ],
  basis: ['How it was settled', (basis) => BASIS_NAMES[basis]],
  origin: ['Origin', String],
  source: ['Source', String],
  annotator: ['Annotator', String],
  kind: ['Kind of label', String],
  assisted: ['Assisted by a model', yesOrNo],
  open: ['Open label', yesOrNo],
  strict: ['In the strict subset', yesOrNo],
};

function inWords<K extends Key>(key: K, label: ReleasedLabel | undefined): string[] {
  const value = label?.line[key];
  if (!label || value === undefined || value === null) return [];
  const words: Words<K> = FIELDS[key][1];
  return [words(value, label)].flat().filter(Boolean);
}

/** The fields in which two final labels differ. Of a list, only the items that differ are given. */
export function labelChanges(from?: ReleasedLabel, to?: ReleasedLabel): FieldChange[] {
  return (Object.keys(FIELDS) as Key[]).flatMap((field) => {
    const [was, is] = [from?.line[field], to?.line[field]];
    const [a, b] = [inWords(field, from), inWords(field, to)];
    if (sameData(was, is) || a.length + b.length === 0) return [];
    const [before, after] = [a.filter((x) => !b.includes(x)), b.filter((x) => !a.includes(x))];
    const change = { field, name: FIELDS[field][0] };
    if (before.length + after.length > 0) return { ...change, before, after };
    // The words leave out such things as the order of a list, and where a quotation starts.
    return { ...change, before: [JSON.stringify(was)], after: [JSON.stringify(is)] };
  });
}
