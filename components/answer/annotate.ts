import type { Annotations, Arc, Mark } from '@/components/trace/annotations';
import type { Tone } from '@/components/ui/status';
import type { Draft } from '@/lib/core/labels/answer';
import type { Finding } from '@/lib/core/labels/finding';
import { NODE_KIND_NAMES } from '@/lib/core/labels/names';

export type Drawn = Pick<
  Draft,
  'verdict' | 'steps' | 'alternatives' | 'findings' | 'subgoals' | 'criticalNodes'
>;
export type Drawing = Required<Pick<Annotations, 'marks' | 'arcs' | 'bands' | 'quotes'>>;

function findingArcs({ step: from, spreadTo = [], impactAt, recoveredAt }: Finding): Arc[] {
  const arcs: Arc[] = spreadTo.map((to) => ({ from, to, kind: 'spread' }));
  if (impactAt) arcs.push({ from, to: impactAt, kind: 'impact' });
  if (recoveredAt) arcs.push({ from, to: recoveredAt, kind: 'recovery' });
  return arcs.filter((arc) => arc.to > arc.from);
}

/** An answer as the reader draws it. `who` names its author where several are drawn together. */
export function drawAnswer(answer: Drawn, who?: string, tone: Tone = 'mark'): Drawing {
  const mark = (step: number, text: string, markTone: Tone): Mark => ({
    step,
    label: who ? `${who}: ${text.toLowerCase()}` : text,
    tone: markTone,
  });
  const verdict = answer.verdict === 'compound' ? 'Compound' : 'Decisive';
  // A draft keeps its alternatives under another verdict, where they do not count.
  const alternatives = answer.verdict === 'decisive' ? (answer.alternatives ?? []) : [];
  const findingSteps = new Set(answer.findings.map((finding) => finding.step));
  return {
    marks: [
      ...answer.steps.map((step) => mark(step, verdict, tone)),
      // The outline cuts "A: decisive" down to "A", and an alternative must not look the same.
      ...alternatives.map((step) => ({ step, label: who ? `${who} alt.` : 'Alternative', tone })),
      ...[...findingSteps]
        .filter((step) => !answer.steps.includes(step))
        .map((step) => ({ ...mark(step, 'Finding', who ? 'neutral' : 'warn'), short: 'Finding' })),
      ...(answer.criticalNodes ?? []).map(({ step, kind, sound }) => ({
        ...mark(
          step,
          `Node: ${NODE_KIND_NAMES[kind].toLowerCase()}, ${sound ? 'sound' : 'unsound'}`,
          'neutral',
        ),
        short: 'Node',
      })),
    ],
    arcs: answer.findings.flatMap(findingArcs),
    bands: (answer.subgoals ?? []).map(({ name, from, to, met }) => ({
      from,
      to,
      label: who ? `${who}: ${name}` : name,
      status: met ? 'met' : 'failed',
    })),
    quotes: answer.findings.flatMap(({ step, evidence = [] }) =>
      evidence.map((quote) => ({ ...quote, step: quote.step ?? step })),
    ),
  };
}

export function drawTogether(drawings: Drawing[]): Drawing {
  return {
    marks: drawings.flatMap((drawing) => drawing.marks),
    arcs: drawings.flatMap((drawing) => drawing.arcs),
    bands: drawings.flatMap((drawing) => drawing.bands),
    quotes: drawings.flatMap((drawing) => drawing.quotes),
  };
}
