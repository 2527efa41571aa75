import type { Draft, Verdict } from './answer';
import type { Evidence, Finding } from './finding';

export function emptyDraft(): Draft {
  return { verdict: null, steps: [], findings: [] };
}

/** An answer's verdict, class and text carry over; an actor chosen for another step does not. */
function withSteps(draft: Draft, verdict: Verdict, steps: number[]): Draft {
  const sorted = [...new Set(steps)].sort((a, b) => a - b);
  const actor = sorted[0] === draft.steps[0] ? draft.actor : undefined;
  return { ...draft, verdict, steps: sorted, actor };
}

export function markDecisive(draft: Draft, step: number): Draft {
  return withSteps(draft, 'decisive', [step]);
}

/** Adds a step to a compound verdict, or takes it out. A decisive step becomes its first. */
export function toggleCompound(draft: Draft, step: number): Draft {
  const removing = draft.verdict === 'compound' && draft.steps.includes(step);
  const steps = removing ? draft.steps.filter((other) => other !== step) : [...draft.steps, step];
  return withSteps(draft, 'compound', steps);
}

/** A verdict that needs a step and has none starts from the step being read. */
export function chooseVerdict(draft: Draft, verdict: Verdict, current: number): Draft {
  if (verdict === 'decisive') return markDecisive(draft, draft.steps[0] ?? current);
  if (verdict !== 'compound') return withSteps(draft, verdict, []);
  return withSteps(draft, verdict, draft.steps.length ? draft.steps : [current]);
}

export function addFinding(draft: Draft, finding: Finding): Draft {
  return { ...draft, findings: [...draft.findings, finding] };
}

/** Quotes into the latest finding on the quoted step, or starts one there. */
export function addQuote(draft: Draft, { step, ...evidence }: Evidence & { step: number }): Draft {
  const index = draft.findings.findLastIndex((finding) => finding.step === step);
  const finding = draft.findings[index];
  if (!finding) return addFinding(draft, { step, evidence: [evidence] });
  const quoted = { ...finding, evidence: [...(finding.evidence ?? []), evidence] };
  return { ...draft, findings: draft.findings.with(index, quoted) };
}

/** What is submitted: the draft without what its verdict has made irrelevant. */
export function forSubmission(draft: Draft): Draft {
  const { correction, ...rest } = draft;
  if (draft.steps.length === 0) return { ...rest, shouldHave: undefined, actor: undefined };
  return correction && draft.steps.includes(correction.step) ? draft : rest;
}
