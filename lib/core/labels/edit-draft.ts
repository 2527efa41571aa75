import { sameData } from '../json';
import { isStepless, tidyAlternatives, type Correction, type Draft, type Verdict } from './answer';
import type { Evidence, Finding } from './finding';

export function emptyDraft(): Draft {
  return { verdict: null, steps: [], findings: [] };
}

/**
 * Verdicts with steps and verdicts without each keep their own class. This swaps them when the
 * verdict changes from one kind to the other.
 */
function swapClass(draft: Draft): Draft {
  const { failureClass, taxonomy, sourceClass, aside } = draft;
  const other = aside?.otherClass;
  if (!failureClass && !sourceClass && !other) return draft;
  return {
    ...draft,
    failureClass: other?.failureClass,
    sourceClass: other?.sourceClass,
    taxonomy: other?.taxonomy ?? taxonomy,
    aside: { ...aside, otherClass: { failureClass, taxonomy, sourceClass } },
  };
}

/**
 * Drops an explanation adopted from a review, since it does not fit a changed answer. It stays if
 * the adjudicator has edited it.
 */
function withoutAdoptedReason(draft: Draft): Draft {
  const { reason, aside } = draft;
  if (reason === undefined || reason !== aside?.adoptedReason) return draft;
  return { ...draft, reason: undefined, aside: { ...aside, adoptedReason: undefined } };
}

/**
 * Makes the latest rewrite of a marked step the correction. Other rewrites are set aside, and come
 * back if their step is marked again.
 */
export function followSteps(draft: Draft): Draft {
  const all = [...(draft.correction ? [draft.correction] : []), ...(draft.aside?.rewrites ?? [])];
  const correction = all.find(({ step }) => draft.steps.includes(step));
  if (correction === draft.correction) return draft;
  const rewrites = all.filter((each) => each !== correction);
  return { ...draft, correction, aside: { ...draft.aside, rewrites } };
}

/** An alternative that becomes the decisive step changes places with the one that was marked. */
function alternativesFor(
  draft: Draft,
  verdict: Verdict | null,
  steps: number[],
): number[] | undefined {
  const { alternatives } = draft;
  if (verdict !== 'decisive' || !alternatives) return alternatives;
  const swapped = draft.verdict === 'decisive' && steps.some((step) => alternatives.includes(step));
  return tidyAlternatives(swapped ? [...alternatives, ...draft.steps] : alternatives, steps);
}

/** What was typed carries over to another verdict or step; an actor chosen for a step does not. */
function withSteps(draft: Draft, verdict: Verdict | null, marked: number[]): Draft {
  const steps = [...new Set(marked)].sort((a, b) => a - b);
  if (verdict === draft.verdict && sameData(steps, draft.steps)) return draft;
  const actor = steps[0] === draft.steps[0] ? draft.actor : undefined;
  const alternatives = alternativesFor(draft, verdict, steps);
  const moved = withoutAdoptedReason({ ...draft, verdict, steps, actor, alternatives });
  return followSteps(isStepless(verdict) === isStepless(draft.verdict) ? moved : swapClass(moved));
}

export function clearVerdict(draft: Draft): Draft {
  return withSteps(draft, null, []);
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

/** Lists a step as an alternative to the decisive one, or takes it off the list. */
export function toggleAlternative(draft: Draft, step: number): Draft {
  if (draft.verdict !== 'decisive') return draft;
  const listed = draft.alternatives ?? [];
  const steps = listed.includes(step)
    ? listed.filter((other) => other !== step)
    : [...listed, step];
  return { ...draft, alternatives: tidyAlternatives(steps, draft.steps) };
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

type Place = Pick<Correction, 'step' | 'part'>;

const isAt = (place: Place, { step, part }: Place): boolean =>
  place.step === step && place.part === part;

/** The rewrite of a part, be it the correction or one that was set aside. */
export function rewriteAt(draft: Draft, place: Place): Correction | undefined {
  return [draft.correction, ...(draft.aside?.rewrites ?? [])].find(
    (each) => each && isAt(place, each),
  );
}

export function withoutRewrite(draft: Draft, place: Place): Draft {
  const { correction, aside } = draft;
  return {
    ...draft,
    correction: correction && isAt(place, correction) ? undefined : correction,
    aside: aside && { ...aside, rewrites: aside.rewrites?.filter((each) => !isAt(place, each)) },
  };
}

/** Makes a rewrite the correction. A label holds one, so that of another part is set aside. */
export function withRewrite(draft: Draft, rewrite: Correction): Draft {
  const { correction, aside, ...rest } = withoutRewrite(draft, rewrite);
  return {
    ...rest,
    correction: rewrite,
    aside: correction ? { ...aside, rewrites: [correction, ...(aside?.rewrites ?? [])] } : aside,
  };
}
