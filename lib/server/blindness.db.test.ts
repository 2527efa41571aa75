import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Answer } from '@/lib/core/labels/answer';
import { ROLES, type Role } from '@/lib/core/protocol/permissions';
import { importFiles, manyRuns } from '@/test/support/imports';
import { KNOWN_FIELDS } from '@/test/support/known-fields';
import { attempt, isRead } from '@/test/support/sample-input';
import { decisive, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { setMemberRoles } from './accounts';
import { startEvaluation } from './evaluations';
import { unblindImport } from './imports';
import { updateSigns } from './insights/store-signs';
import { getRunLabels, openRunLabels } from './labels';
import { reviewColumns, settleRuns } from './labels/settle-runs';
import { storeDiagnoses } from './labels/store-diagnoses';
import { putBlob } from './platform/blobs';
import type { Actor, Project } from './platform/context';
import { db, json, transaction } from './platform/db';
import { updatePolicy } from './projects';
import { insertProject } from './projects/projects';
import { cutRelease, startReleaseScan, unblindRelease } from './releases';
import { claimRun, saveComments, saveOpenLabel, skipRun, submitReview } from './reviews';
import { saveFilter, tagRuns } from './runs';
import { ALL_OPERATIONS } from './serve/all-operations';
import { runJobNow } from './serve/jobs';

/** Lets a test take the blindness rule away, and see whether a read asked it. */
const filter = vi.hoisted(() => ({ removed: false, asked: false }));
vi.mock('./labels/visibility/rule', async (original) => {
  const rule = await original<typeof import('./labels/visibility/rule')>();
  const { Prisma } = await import('./platform/db');
  const everyRun: typeof rule.blindSql = ({ project }) =>
    Prisma.sql`(r."projectId" = ${project.id})`;
  const removable =
    (real: typeof everyRun, instead = everyRun): typeof everyRun =>
    (viewer) => {
      filter.asked = true;
      return (filter.removed ? instead : real)(viewer);
    };
  return {
    ...rule,
    blindSql: removable(rule.blindSql, () => Prisma.sql`FALSE`),
    visibleSql: removable(rule.visibleSql),
    closedSql: removable(rule.closedSql),
    openedSql: removable(rule.openedSql),
    exposedSql: removable(rule.exposedSql),
  };
});

const MARKER = 'zq-planted-marker';
const planted = decisive(4, {
  shouldHave: MARKER,
  reason: MARKER,
  actor: MARKER,
  findings: [{ step: 2, description: MARKER }],
  correction: { step: 4, part: 0, text: MARKER },
});
const OTHER_ANSWERS: Answer[] = [
  decisive(2),
  {
    ...decisive(2, { failureClass: 'grader', confidence: 'low' }),
    verdict: 'compound',
    steps: [7, 9],
  },
  { verdict: 'no_failure', steps: [], findings: [], confidence: 'medium' },
];
const ROLE_SETS: Role[][] = [['annotator'], ['annotator', 'adjudicator', 'lead']];

/**
 * The reads that ask the rule, but in which the sweep finds nothing of A's answer even without it.
 * Every other read that asks the rule must give the answer away once the rule is removed.
 */
const SHOW_NO_ANSWER = [
  // They tell progress, or what is open to the caller.
  ...['audit.list', 'batch.list', 'batch.preview', 'calibration.get', 'calibration.getOwn'],
  ...['import.previewUndo', 'question.list', 'queue.get'],
  // They tell of a release or a file, and the hidden run is in neither.
  ...[
    'evaluation.download',
    'evaluation.get',
    'evaluation.list',
    'import.download',
    'release.download',
  ],
  // They compare outcomes, and failure modes only where there are two versions.
  ...['tasks.parting', 'versions.compare', 'versions.download'],
];

/** Between them they would close a run, reopen it, end its dispute and start one. */
const POLICY_CHANGES = [{ reviewers: 1 }, { reviewers: 4 }, { tolerance: 5 }, { spotCheck: 1 }];

const READS = ALL_OPERATIONS.filter(isRead).filter((op) => op.contract.permission !== 'public');

/** The replies to every read, by operation. Where it can, a read also names the run and searches. */
async function everyRead(actor: Actor, known: Record<string, unknown>, reads = READS) {
  const calls = reads.flatMap((operation) => {
    const { id, input } = operation.contract;
    const fields = ['run', 'search', 'q', 'votes'].filter((name) => name in input.shape);
    const variants = [{}, ...fields.map((name) => ({ [name]: known[name] }))];
    if (id === 'calibration.listRuns') variants.push({ purpose: 'corpus' });
    if (id === 'policy.preview') variants.push(...POLICY_CHANGES.map((policy) => ({ policy })));
    return variants.map(async (more, index) => ({
      name: `${id} ${index}`,
      id,
      ...(await attempt(operation, actor, known, more)),
    }));
  });
  return Promise.all(calls);
}

/** Gives the project one of everything that a read can name, and returns the ids. */
async function furnish(project: Project, lead: Actor, taskId: string) {
  const [projectId, scope] = [project.id, { project: project.slug }];
  const labelled = await seedRun(project);
  for (const source of ['One', 'Two']) await seedReview(project, labelled, source, decisive(2));
  const release = await cutRelease(lead, { ...scope, name: 'v1' });
  await runJobNow(release.job.id);
  const scored = { release: 'v1', methods: ['last-step'] };
  const evaluation = await startEvaluation(lead, { ...scope, ...scored });
  await runJobNow(evaluation.job.id);
  const scan = await startReleaseScan(lead, scope);
  await runJobNow(scan.job.id);
  const { digest, size } = await putBlob(Buffer.from('[]'));
  await db().image.create({ data: { projectId, digest, size, mediaType: 'image/png' } });
  await importFiles(project, { 'runs.json': manyRuns(1, { outcome: 'succeeded' }) });
  const { id: importId } = await db().import.findFirstOrThrow({ where: { projectId } });
  const imported = await db().importFile.create({
    data: { importId, path: 'runs.json', digest, size },
  });
  await db().liveRun.create({ data: { projectId, sourceId: 'live', constraintsRevision: 0 } });
  const other = await seedRun(project, { taskId, outcome: 'succeeded' });
  // A mode that holds a run in view and the hidden one, and was named from both.
  await updateSigns(projectId);
  const modeId = 'a'.repeat(12);
  const runs = await db().run.findMany({ where: { projectId }, select: { id: true } });
  const namedFrom = runs.map(({ id }) => id);
  await db().mode.create({
    data: { projectId, id: modeId, origin: 'model', name: MARKER, namedFrom },
  });
  await db().modeChoice.createMany({
    data: namedFrom.map((runId) => ({ runId, mode: modeId, belongs: true, step: 1 })),
  });
  await saveFilter(lead, { ...scope, name: MARKER, filter: { mode: modeId } });
  return {
    modeId,
    ...{ ...scored, method: 'last-step', evaluation: evaluation.id, job: scan.job.id, digest },
    ...{ import: imported.importId, path: imported.path, id: 'live', other: other.digest, part: 0 },
  };
}

/** Reads are audited, and a clock is no label. */
function comparable(replies: Awaited<ReturnType<typeof everyRead>>) {
  const kept = replies.filter(({ id }) => !id.startsWith('audit.'));
  return kept.map(({ name, text }) => [name, text.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, 'time')]);
}

/** Stores a panel's diagnosis that says what the answer says. Its votes are split unless on step 2. */
function diagnoseAs(project: Project, runId: number, answer: Answer) {
  const votes = [2, answer.steps[0] ?? null].map((step, at) => ({ method: `method-${at}`, step }));
  const cost = { requests: 1, promptTokens: answer.steps[0] ?? 0, replyTokens: 1, seconds: 1 };
  const diagnosis = {
    ...answer,
    origin: 'model' as const,
    source: 'panel',
    quotes: [],
    votes,
    cost,
  };
  return storeDiagnoses(db(), project.id, [{ runId, diagnosis }]);
}

/** A furnished project in which A has reviewed and commented on a run, and B has not. */
async function afterA(roles: Role[], reviewers = 3) {
  const campaign = await smallCampaign({ reviewers: 2 });
  const { project, run, lead, a, target } = campaign;
  await db().run.update({ where: { id: run.id }, data: { taskId: 't', reviewsWanted: reviewers } });
  const skipper = await seedMember(project, 'annotator');
  await claimRun(skipper, campaign.scope);
  await skipRun(skipper, { ...target, reason: 'other', note: MARKER });
  await campaign.review(a, planted);
  await diagnoseAs(project, run.id, planted);
  await saveComments(a, { ...target, comments: [{ step: 4, text: MARKER }] });
  // A lead's open label and a judge's answer to A can each give an opinion away.
  await openRunLabels(lead, target);
  await saveOpenLabel(lead, { ...target, answer: planted });
  await tagRuns(lead, { ...campaign.scope, runs: [run.digest], tag: MARKER });
  await db().job.create({
    data: {
      ...{ projectId: project.id, userId: a.id, kind: 'question', status: 'succeeded' },
      input: {
        projectId: project.id,
        run: run.digest,
        question: MARKER,
        judge: 'j',
        withOutcome: true,
      },
      result: { answer: MARKER, steps: [4] },
    },
  });
  const search = MARKER.slice(3, 10);
  const ids = await furnish(project, lead, 't');
  // What only a few reads show: a flagged explanation, a trusted label, a rerun and a prediction.
  const onRun = { runId: run.id };
  await db().review.updateMany({ where: onRun, data: { unseenReason: true } });
  await db().review.create({
    data: {
      ...{ ...onRun, ...reviewColumns(planted), projectId: project.id },
      ...{ kind: 'trusted', origin: 'imported', source: MARKER, reviewerKey: 'imported:planted' },
    },
  });
  await db().rerun.create({
    data: {
      ...{ ...onRun, arm: 'repair', step: 4, method: MARKER },
      ...{ replay: '', attempt: '1', succeeded: true },
    },
  });
  await db().prediction.create({
    data: {
      ...{ ...onRun, evaluationId: ids.evaluation, method: ids.method, step: 1, labelledStep: 4 },
      label: json({ ...planted, origin: 'model', source: ids.method }),
    },
  });
  const known = { ...KNOWN_FIELDS, ...ids, ...target, search, q: search, user: a.id };
  return {
    ...campaign,
    known: { ...known, votes: 'split' },
    b: await seedMember(project, ...roles),
  };
}

/** Closes the run on A's and B's reviews with its labels held back, so that it has a state to hide. */
async function holdBack({ project, run, b, target }: Awaited<ReturnType<typeof afterA>>) {
  await submitReview(b, { ...target, answer: decisive(4) });
  await db().run.update({ where: { id: run.id }, data: { reviewsWanted: 2 } });
  await transaction((tx) => settleRuns(tx, project, [run.id], { holdLabels: true }));
}

describe('the sweep', () => {
  it('fails, read by read, when the filter is removed', async () => {
    const campaign = await afterA([...ROLES]);
    const { project, run, a, b, scope, target, known } = campaign;
    await claimRun(b, scope);
    await holdBack(campaign);
    onTestFinished(() => void (filter.removed = false));

    const repliesAfter = async (answer: Answer) => {
      await submitReview(a, { ...target, answer });
      await diagnoseAs(project, run.id, answer);
      filter.removed = true;
      const replies = new Map<string, string>();
      for (const read of READS) {
        filter.asked = false;
        const text = JSON.stringify(comparable(await everyRead(b, known, [read])));
        if (filter.asked) replies.set(read.contract.id, text);
      }
      filter.removed = false;
      return replies;
    };
    const [first, second] = [await repliesAfter(planted), await repliesAfter(decisive(2))];
    const unmoved = [...first].filter(
      ([id, text]) => !text.includes(MARKER) && text === second.get(id),
    );
    expect(unmoved.map(([id]) => id).sort()).toEqual(SHOW_NO_ANSWER.toSorted());
  });

  it('has no read that is refused to everyone', async () => {
    const { project, b, known } = await afterA([...ROLES]);
    await unblindRelease(b, { project: project.slug, release: 'v1', unblind: true });
    await unblindImport(b, { project: project.slug, import: known.import, unblind: true });
    const result = { text: '', added: 0, dropped: [] };
    const proposal = await db().job.create({
      data: {
        projectId: project.id,
        kind: 'propose-constraints',
        status: 'succeeded',
        input: {},
        result,
      },
    });
    const exploring = await transaction((tx) =>
      insertProject(tx, { name: 'Exploring', members: [], exploratory: true }),
    );
    // Only an exploratory project can preview dual review. Every other read must answer in B's.
    const exploringReplies = await everyRead(await seedMember(exploring, 'lead'), {
      ...known,
      project: exploring.slug,
    });
    const replies = [
      ...exploringReplies.filter(({ id }) => id === 'dualReview.preview'),
      ...(await everyRead({ ...b, isOperator: true }, known)),
      ...(await everyRead(b, { ...known, job: proposal.id })),
    ];
    const answered = new Set(replies.filter(({ code }) => code === 'ok').map(({ id }) => id));
    expect(replies.filter(({ id }) => !answered.has(id))).toEqual([]);
  });

  it("finds A's answer once the rule stops hiding the run", async () => {
    const { b, run, known } = await afterA([...ROLES]);
    expect(JSON.stringify(await everyRead(b, known))).not.toContain(MARKER);
    // An exposure is what switches the rule off for one person and one run.
    await db().exposure.create({ data: { runId: run.id, userId: b.id } });
    expect(JSON.stringify(await everyRead(b, known))).toContain(MARKER);
  });
});

describe.each(ROLE_SETS.map((roles) => ({ roles })))('B, who is $roles', ({ roles }) => {
  it('gets the same replies whatever A answered, before, during and after their review', async () => {
    const campaign = await afterA(roles);
    const { project, run, a, b, scope, target, known } = campaign;
    const stages = [
      () => undefined,
      () => claimRun(b, scope),
      () => submitReview(b, { ...target, answer: decisive(2) }),
      () => holdBack(campaign),
    ];
    for (const advance of stages) {
      await advance();
      await submitReview(a, { ...target, answer: planted });
      await diagnoseAs(project, run.id, planted);
      const first = await everyRead(b, known);
      expect(JSON.stringify(first)).not.toContain(MARKER);
      for (const answer of OTHER_ANSWERS) {
        await submitReview(a, { ...target, answer });
        await diagnoseAs(project, run.id, answer);
        expect(comparable(await everyRead(b, known))).toEqual(comparable(first));
      }
    }
  }, 120_000);

  it("finds A's marker in the reply to no write", async () => {
    const { b, known } = await afterA(roles);
    for (const operation of ALL_OPERATIONS.filter((each) => !isRead(each))) {
      expect((await attempt(operation, b, known)).text, operation.contract.id).not.toContain(
        MARKER,
      );
    }
  });
});

describe('opening labels', () => {
  it('warns first, is recorded and ends eligibility', async () => {
    const { project, a, scope, target, review, run } = await smallCampaign();
    const lead = await seedMember(project, 'lead', 'annotator');
    await review(a, planted);
    await expect(openRunLabels(lead, target)).rejects.toMatchObject({ code: 'would_unblind' });
    expect(await db().exposure.count({ where: { userId: lead.id } })).toBe(0);

    expect(JSON.stringify(await openRunLabels(lead, { ...target, unblind: true }))).toContain(
      MARKER,
    );
    expect(
      await db().auditEntry.count({
        where: { action: 'labels.open', userId: lead.id, runId: run.id },
      }),
    ).toBe(1);
    expect((await claimRun(lead, scope)).assignment).toBeNull();
  });

  it('ends the right to revise', async () => {
    const { project, target, review } = await smallCampaign();
    const lead = await seedMember(project, 'lead', 'annotator');
    await review(lead, decisive(2));
    await openRunLabels(lead, { ...target, unblind: true });
    await expect(submitReview(lead, { ...target, answer: decisive(4) })).rejects.toThrow(/final/);
  });

  it('is remembered when a lead becomes an annotator later', async () => {
    const { a, lead, scope, target, review } = await smallCampaign();
    await review(a, planted);
    expect((await getRunLabels(lead, target)).labels).toBeNull();
    await openRunLabels(lead, target);
    await setMemberRoles(lead, { ...scope, user: lead.id, roles: ['lead', 'annotator'] });
    expect((await claimRun(lead, scope)).assignment).toBeNull();
  });

  it('is not needed once all reviews are in, and a lead is then never given the run', async () => {
    const { project, a, b, scope, target, review } = await smallCampaign();
    const lead = await seedMember(project, 'lead', 'annotator');
    await review(a, planted);
    await review(b, decisive(2));
    expect(JSON.stringify(await getRunLabels(lead, target))).toContain(MARKER);

    await updatePolicy(lead, { ...scope, policy: { reviewers: 3 } });
    expect((await claimRun(lead, scope)).assignment).toBeNull();
    expect(
      (await claimRun(await seedMember(project, 'annotator'), scope)).assignment,
    ).not.toBeNull();
  });
});
