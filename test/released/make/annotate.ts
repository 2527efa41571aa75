import type { Client } from '../client';

type Team = Record<'lead' | 'a' | 'b' | 'judge', Client>;

/** Leaves a run in every state that reviewing can reach, and returns the work left unfinished. */
export async function annotate(
  { lead, a, b, judge }: Team,
  order: (number: number) => string,
  [failureClass, otherClass]: string[],
) {
  const decisive = (step: number, more: object = {}) => ({
    verdict: 'decisive',
    steps: [step],
    failureClass,
    shouldHave: 'Read the order first.\n\tThen say "déjà vu".',
    confidence: 'high',
    findings: [],
    ...more,
  });
  const thorough = decisive(2, {
    findings: [
      {
        step: 4,
        category: otherClass,
        impact: 'high',
        description: 'It claims a refund that failed.',
        evidence: [{ quote: 'The refund', part: 0, start: 0, end: 10 }],
        severity: 'critical',
      },
    ],
    subgoals: [{ name: 'Refund', from: 1, to: 4, met: false }],
    criticalNodes: [{ step: 2, kind: 'irreversible', sound: false }],
    processQuality: 2,
    outcomeQuality: 1,
    luck: ['no_recovery'],
    correction: { step: 2, part: 0, text: '{"id": 2000}' },
  });

  const claim = async (who: Client): Promise<string> =>
    (await who.call('POST ~/claims')).assignment.view.run.id;
  const submit = (who: Client, run: string, answer: object) =>
    who.call(`POST ~/runs/${run}/review`, { answer, activeMs: 45_000 });
  /** Only one run is queued at a time, so that each claim is handed the intended run. */
  async function review(number: number, first: object, second?: object, reviewers = 2) {
    const run = order(number);
    await lead.call('POST ~/bulk/queue', { runs: [run], reviewers });
    await submit(a, await claim(a), first);
    if (second) await submit(b, await claim(b), second);
    return run;
  }
  async function rule(who: Client, run: string, answer: object, more: object = {}) {
    await who.call('POST ~/disputes/claims', { run });
    const ruling = { answer, rationale: 'The call came first.', disputeKind: 'slip', ...more };
    await who.call(`POST ~/runs/${run}/ruling`, ruling);
  }

  for (const who of [a, b]) await who.call('POST ~/guideline/confirmation', { version: 2 });
  const agreed = await review(20, thorough, thorough);

  const revised = await review(21, decisive(2));
  await submit(a, revised, decisive(4));
  await submit(b, await claim(b), decisive(4));

  const precedent = await review(22, decisive(2), decisive(3, { failureClass: otherClass }));
  await rule(judge, precedent, thorough);
  await judge.call(`PUT ~/runs/${precedent}/precedent`, { note: 'Mark the call.' });

  const compound = decisive(4, { verdict: 'compound', steps: [4, 6] });
  await rule(judge, await review(23, compound, decisive(4)), compound, { compoundUpheld: true });

  const reopened = await review(24, decisive(2), decisive(4));
  await rule(judge, reopened, decisive(4));
  await judge.call(`POST ~/runs/${reopened}/reopening`);
  await rule(judge, reopened, decisive(2));

  const proposed = await review(25, decisive(4), decisive(6));
  await rule(a, proposed, decisive(4));

  const noFailure = { verdict: 'no_failure', steps: [], findings: [], confidence: 'low' };
  const disputed = await review(26, decisive(2), noFailure);
  await review(27, decisive(4), undefined, 1);
  const spotChecked = await review(28, decisive(2), decisive(2));
  await lead.call('POST ~/bulk/spot-check', { runs: [spotChecked] });
  await lead.call(`PUT ~/runs/${order(29)}/exclusion`, { reason: 'The harness crashed.' });

  await lead.call('PATCH ~/policy', { policy: { assistShare: 1 } });
  await review(30, decisive(2), decisive(2));
  await lead.call('PATCH ~/policy', { policy: { assistShare: 0 } });

  const unreviewed = [31, 32, 40, 41].map(order);
  await lead.call('POST ~/batches', {
    name: 'Week 1',
    runs: unreviewed,
    size: 2,
    seed: 1,
    controlShare: 0.5,
  });
  await lead.call('POST ~/calibration/runs', {
    purpose: 'training',
    runs: [order(18)],
    unblind: true,
  });
  await lead.call('POST ~/calibration/runs', {
    purpose: 'check',
    runs: [order(19)],
    unblind: true,
  });
  // The training run, then the batch's two runs and its control.
  for (let count = 0; count < 4; count++) {
    for (const who of [a, b]) await submit(who, await claim(who), decisive(2));
  }

  await lead.call('POST ~/bulk/queue', { runs: [order(33)], reviewers: 2 });
  await b.call(`POST ~/runs/${await claim(b)}/skip`);
  const drafted = await claim(a);
  const draft = decisive(4, { shouldHave: 'Half a thought, which' });
  await a.call(`PUT ~/runs/${drafted}/draft`, { draft, activeMs: 9000 });
  await judge.call(`POST ~/runs/${order(34)}/diagnosis`, { unblind: true });

  return { agreed, proposed, disputed, drafted, draft };
}
