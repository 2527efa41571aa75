import { describe, expect, it } from 'vitest';
import { decisive, seedMember, seedProject, seedReview, seedRun } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { removeMember } from '../accounts';
import { db } from '../platform/db';
import { claimRun, getQueue, saveDraft, skipRun, submitReview } from '.';

const draft = { verdict: null, steps: [], findings: [], shouldHave: 'Half a thought' };

describe('claiming', () => {
  it('gives 20 people at once no run too often and nobody a run twice', async () => {
    const project = await seedProject();
    for (let i = 0; i < 25; i++) await seedRun(project);
    const people = await Promise.all(
      Array.from({ length: 20 }, () => seedMember(project, 'annotator')),
    );
    const scope = { project: project.slug };

    const given = await Promise.all(
      people.map(async (person) => {
        const runs: string[] = [];
        for (;;) {
          const run = (await claimRun(person, scope)).assignment?.view.run.id;
          if (!run) return runs;
          runs.push(run);
          await submitReview(person, { ...scope, run, answer: decisive(2) });
        }
      }),
    );

    for (const runs of given) expect(new Set(runs).size).toBe(runs.length);
    const times = new Map<string, number>();
    for (const run of given.flat()) times.set(run, (times.get(run) ?? 0) + 1);
    expect([...times.values()]).toEqual(Array(25).fill(2));
    expect(await db().run.count({ where: { projectId: project.id, state: 'agreed' } })).toBe(25);
  });

  it('leases one run when one person asks several times at once', async () => {
    const { project, a, scope } = await smallCampaign();
    await seedRun(project);
    const claims = await Promise.all([1, 2, 3, 4].map(() => claimRun(a, scope)));
    expect(new Set(claims.map((claim) => claim.assignment!.id)).size).toBe(1);
  });

  it('cannot be pushed past its places, even around the application', async () => {
    const { run } = await smallCampaign();
    await expect(
      db().run.update({ where: { id: run.id }, data: { openSlots: { decrement: 3 } } }),
    ).rejects.toThrow(/openSlots/);
  });

  it('hands out half-reviewed runs first, and the least familiar partner among them', async () => {
    const { project, scope, a, b, review } = await smallCampaign();
    for (let i = 0; i < 12; i++) await seedRun(project);
    const c = await seedMember(project, 'annotator');
    const half = await db().run.findMany({ where: { projectId: project.id }, take: 8 });
    for (const [index, run] of half.entries()) {
      const by = index < 4 ? a : b;
      const lease = { projectId: project.id, runId: run.id, userId: by.id, leaseUntil: new Date() };
      await db().assignment.create({ data: { ...lease, state: 'submitted' } });
      await seedReview(project, run, by, decisive(2));
    }
    for (let i = 0; i < 4; i++) await review(c, decisive(2));

    const sharedWith = (userId: string) =>
      db().review.count({ where: { userId: c.id, run: { reviews: { some: { userId } } } } });
    expect([await sharedWith(a.id), await sharedWith(b.id)]).toEqual([2, 2]);
    expect((await getQueue(c, scope)).available).toBe(9);
  });

  it('does not queue a successful run', async () => {
    const project = await seedProject();
    const annotator = await seedMember(project, 'annotator');
    const reason = async () => (await claimRun(annotator, { project: project.slug })).empty?.reason;
    expect(await reason()).toBe('no_runs');
    await seedRun(project, { outcome: 'succeeded' });
    expect(await reason()).toBe('none_queued');
  });
});

describe('a lease', () => {
  it('goes back on a skip, with the draft kept for a return', async () => {
    const { a, b, scope, target } = await smallCampaign({ reviewers: 1 });
    await claimRun(a, scope);
    expect((await claimRun(b, scope)).empty?.reason).toBe('taken');
    await saveDraft(a, { ...target, draft });
    await skipRun(a, target);

    expect((await claimRun(a, scope)).empty?.reason).toBe('skipped');
    expect((await getQueue(b, scope)).available).toBe(1);
    expect((await claimRun(a, target)).assignment?.draft).toEqual(draft);
  });

  it('goes to someone else once it has run out, and the late review is kept uncounted', async () => {
    const { a, b, scope, target, review, expireLeases, row } = await smallCampaign({
      reviewers: 1,
    });
    await claimRun(a, scope);
    await expireLeases();
    await review(b, decisive(4));

    expect(await saveDraft(a, { ...target, draft })).toMatchObject({ leaseLost: true });
    expect(await submitReview(a, { ...target, answer: decisive(2) })).toMatchObject({
      counted: false,
    });
    expect(await row()).toMatchObject({ state: 'single', reviewsIn: 1, finalStep: 4 });
    expect(await db().review.findFirst({ where: { userId: a.id } })).toMatchObject({
      kind: 'late',
      steps: [2],
    });
  });

  it('is taken up again by a slow annotator while a place is free', async () => {
    const { a, b, scope, target, review, expireLeases, row } = await smallCampaign();
    await claimRun(a, scope);
    await expireLeases();
    await review(b, decisive(4));
    expect(await submitReview(a, { ...target, answer: decisive(4) })).toMatchObject({
      counted: true,
    });
    expect((await row()).state).toBe('agreed');
  });

  it('ends at once, with all access, when its holder is removed', async () => {
    const { a, lead, scope, target, row } = await smallCampaign();
    await claimRun(a, scope);
    await removeMember(lead, { ...scope, user: a.id });
    expect((await row()).openSlots).toBe(2);
    await expect(saveDraft(a, { ...target, draft })).rejects.toMatchObject({ code: 'not_found' });
  });
});
