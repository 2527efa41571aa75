import type { Draft } from './answer';

/** Every step number that an answer points at, for checking it against its run. */
export function mentionedSteps(answer: Draft): number[] {
  return [
    ...answer.steps,
    ...answer.findings.flatMap((finding) => [
      finding.step,
      finding.impactAt,
      finding.recoveredAt,
      ...(finding.spreadTo ?? []),
      ...(finding.evidence ?? []).map((evidence) => evidence.step),
    ]),
    ...(answer.subgoals ?? []).flatMap((subgoal) => [subgoal.from, subgoal.to]),
    ...(answer.criticalNodes ?? []).map((node) => node.step),
    answer.correction?.step,
  ].filter((step) => step !== undefined);
}
