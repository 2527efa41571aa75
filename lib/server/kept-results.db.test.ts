import pg from 'pg';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { decisive, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { setMemberRoles } from './accounts';
import * as agreement from './agreement';
import { getAccuracy, openDiagnosis } from './diagnosis';
import * as insights from './insights';
import { listTables } from './platform/backup/catalogue';
import { withConnection } from './platform/database/postgres/connect';
import { databaseUrl, db } from './platform/db';
import { compactProjectChanges, projectVersion } from './platform/kept/project-version';
import { deleteProject, saveConstraints } from './projects';
import { claimRun, saveDraft } from './reviews';
import { claimDispute, holdDispute, reopenRun, submitRuling } from './rulings';
import { getPatterns } from './runs';

const { getAgreement, getDashboard } = agreement;

/** The tables that no trigger watches. Any other needs `CALL watch_table(...)` in its migration. */
const NOT_WATCHED = [
  // A step is stored with its run, and never changes. The search index changes only a search's speed.
  'Step RunWords',
  // No kept result reads these.
  'AccessLink ApiToken EndedSignIn RateLimit Endpoint SavedDraft SavedFilter SeenRun ReviewVersion',
  'LiveRun LiveSpan LiveStep LiveWatcher Image ImportFile BlobReference DroppedBlob Mask',
  'ProjectChange',
].flatMap((names) => names.split(' '));

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

async function queriesOf(work: () => Promise<unknown>): Promise<string> {
  const spy = vi.spyOn(pg.Client.prototype, 'query');
  await work();
  const texts = spy.mock.calls.map(([query]) => (query as unknown as pg.QueryConfig).text);
  spy.mockRestore();
  return texts.join('\n');
}

const readsReviews = async (work: () => Promise<unknown>) =>
  (await queriesOf(work)).includes('"Review"');
const readsSteps = async (work: () => Promise<unknown>) => /\bparts\b/.test(await queriesOf(work));

async function disputed() {
  const campaign = await smallCampaign();
  await campaign.review(campaign.a, decisive(2));
  await campaign.review(campaign.b, decisive(8));
  return campaign;
}

describe("a project's figures", () => {
  it('are computed once, from tables that are watched', async () => {
    const { project, run, lead, scope } = await disputed();
    await db().diagnosis.create({
      data: { projectId: project.id, runId: run.id, method: 'rules', label: {}, step: 2 },
    });
    vi.useFakeTimers({ toFake: ['Date'] });
    const reads = [
      ...[getAgreement, getDashboard, agreement.getProjectState, agreement.getAgreementOverview],
      ...[agreement.getClassConfusion, agreement.getReviewerAgreement, getAccuracy],
      ...[insights.listModes, insights.getShares, insights.getStarts, insights.listTasks],
      insights.getVersions,
    ];
    for (const read of reads) {
      let first: unknown;
      const queries = await queriesOf(async () => (first = await read(lead, scope)));
      expect(queries).toContain('"Run"');
      const unwatched = NOT_WATCHED.filter((name) => queries.includes(`"${name}"`));
      expect(['Step', 'ProjectChange']).toEqual(expect.arrayContaining(unwatched));
      const again = await queriesOf(async () => expect(await read(lead, scope)).toEqual(first));
      expect(again, read.contract.id).not.toContain('"Run"');
    }
  });

  it('follow each review, ruling, reopening and renaming at once', async () => {
    const { lead, judge, a, b, review, scope, target } = await smallCampaign();
    const read = () => getDashboard(lead, scope);
    expect((await read()).states).toMatchObject({ open: 1 });
    await review(a, decisive(2));
    expect((await read()).annotators).toMatchObject([{ name: a.name }]);
    await db().user.update({ where: { id: a.id }, data: { name: 'Renamed' } });
    expect((await read()).annotators).toMatchObject([{ name: 'Renamed' }]);
    await review(b, decisive(8));
    expect((await read()).states).toMatchObject({ disputed: 1 });
    await submitRuling(judge, { ...target, answer: decisive(2), rationale: 'Earliest' });
    expect((await read()).states).toMatchObject({ ruled: 1, disputed: 0 });
    await reopenRun(lead, target);
    expect((await read()).states).toMatchObject({ ruled: 0, disputed: 1 });
  });

  it("outlast drafts, renewed leases, compaction and another project's work", async () => {
    const { project, lead, judge, a, scope, target } = await disputed();
    const next = await seedRun(project);
    await claimRun(a, scope);
    await claimDispute(judge, target);
    await getAgreement(lead, scope);

    await saveDraft(a, { ...scope, run: next.digest, draft: decisive(3), activeMs: 500 });
    await holdDispute(judge, { ...target, held: true });
    await disputed();
    await compactProjectChanges(0);
    expect(await db().projectChange.count({ where: { projectId: project.id } })).toBe(1);
    expect(await readsReviews(() => getAgreement(lead, scope))).toBe(false);
  });

  it('go to nobody else, and follow a change of roles', async () => {
    const { project, lead, a, review, scope } = await smallCampaign();
    const [blind, other] = [
      await seedMember(project, 'lead', 'annotator'),
      await seedMember(project, 'lead'),
    ];
    await review(a, decisive(2));
    expect(await getDashboard(lead, scope)).toMatchObject({ hiddenRuns: 0 });
    expect(await getDashboard(blind, scope)).toMatchObject({ hiddenRuns: 1, annotators: [] });
    expect(await readsReviews(() => getDashboard(other, scope))).toBe(true);

    await setMemberRoles(other, { ...scope, user: lead.id, roles: ['lead', 'annotator'] });
    expect(await getDashboard(lead, scope)).toMatchObject({ hiddenRuns: 1, annotators: [] });
    await setMemberRoles(other, { ...scope, user: lead.id, roles: ['annotator'] });
    await expect(getDashboard(lead, scope)).rejects.toMatchObject({ code: 'forbidden' });
  });

  it('last only for the minute if they read the clock', async () => {
    const { lead, scope } = await disputed();
    vi.useFakeTimers({ toFake: ['Date'] });
    const reads = [
      () => getDashboard(lead, scope),
      () => insights.listTasks(lead, { ...scope, review: 'recent' }),
      () => getAgreement(lead, scope),
    ];
    for (const read of reads) await read();
    vi.setSystemTime(Date.now() + 60_000);
    const computed = [];
    for (const read of reads) computed.push(await readsReviews(read));
    expect(computed).toEqual([true, true, false]);
  });

  it('are noted as seen in an exploratory project, also when they were kept', async () => {
    const { project, lead, scope, target } = await smallCampaign();
    await db().$executeRaw`ALTER TABLE "Project" DISABLE TRIGGER never_exploratory_again`;
    await db().project.update({ where: { id: project.id }, data: { exploratory: true } });
    await db().$executeRaw`ALTER TABLE "Project" ENABLE TRIGGER never_exploratory_again`;
    const where = { projectId: project.id, userId: lead.id };
    await insights.listTasks(lead, scope);
    await db().seenRun.deleteMany({ where });
    await db().member.updateMany({ where, data: { seenUpTo: 0 } });
    expect(await queriesOf(() => insights.listTasks(lead, scope))).not.toContain('taskId');
    expect(await db().seenRun.findMany({ where })).toMatchObject([{ digest: target.run }]);
  });
});

describe("a run's evidence and patterns", () => {
  it('outlast reviews, and follow the tools and the constraints', async () => {
    const { project, run, lead, scope, target } = await smallCampaign();
    const computed = async () => [
      await readsSteps(() => openDiagnosis(lead, target)),
      await readsSteps(() => getPatterns(lead, target)),
    ];
    expect(await computed()).toEqual([true, true]);
    await seedReview(project, run, 'Data set', decisive(2));
    expect(await computed()).toEqual([false, false]);
    await saveConstraints(lead, { ...scope, text: '# None yet\n' });
    expect(await computed()).toEqual([true, false]);
    await db().run.update({ where: { id: run.id }, data: { tools: [{ name: 'search' }] } });
    expect(await computed()).toEqual([true, true]);
  });

  it('warn a blind reviewer, and record every opening', async () => {
    const { project, run, lead, target } = await smallCampaign();
    const blind = await seedMember(project, 'lead', 'annotator');
    await openDiagnosis(lead, target);
    await expect(openDiagnosis(blind, target)).rejects.toMatchObject({ code: 'would_unblind' });
    const open = () => openDiagnosis(blind, { ...target, unblind: true });
    expect([await readsSteps(open), await readsSteps(open)]).toEqual([true, false]);
    const where = { runId: run.id, userId: blind.id };
    expect(await db().exposure.count({ where })).toBe(1);
    const entries = await db().auditEntry.findMany({ where: { userId: blind.id } });
    expect(entries.map(({ action }) => action)).toEqual(['labels.open', 'labels.open']);
  });
});

describe("a project's version", () => {
  it('changes when an earlier write commits after a later one, and neither waits', async () => {
    const { project, run } = await smallCampaign();
    const other = await seedRun(project);
    const read = () => projectVersion({ db: db(), project });
    const versions = [await read()];
    await withConnection(databaseUrl(), async (slow) => {
      await slow.query(`BEGIN; UPDATE "Run" SET model = 'slow' WHERE id = ${run.id}`);
      expect(await read()).toBe(versions[0]);
      await db().run.update({ where: { id: other.id }, data: { model: 'quick' } });
      await compactProjectChanges(0);
      versions.push(await read());
      await slow.query('COMMIT');
    });
    expect(new Set([...versions, await read()]).size).toBe(3);
  });

  it('changes with a row that names only its run, and with a leased run', async () => {
    const { project, run, lead, judge, target } = await disputed();
    await claimDispute(judge, target);
    const read = () => projectVersion({ db: db(), project });
    const where = { runId: run.id };
    for (const change of [
      () => db().runTag.create({ data: { ...where, name: 'odd', userId: lead.id } }),
      () => db().runTag.updateMany({ where, data: { name: 'even' } }),
      () => db().runTag.deleteMany({ where }),
      () => db().run.update({ where: { id: run.id }, data: { model: 'other' } }),
      () => db().assignment.updateMany({ where, data: { state: 'expired' } }),
      () => db().auditEntry.create({ data: { projectId: project.id, action: 'question.ask' } }),
    ]) {
      const before = await read();
      await change();
      expect(await read(), String(change)).not.toBe(before);
    }
  });

  it('is cleared away after its project', async () => {
    const { project, lead, scope } = await smallCampaign();
    await deleteProject(lead, { ...scope, name: project.name });
    await compactProjectChanges();
    expect(await db().projectChange.count({ where: { projectId: project.id } })).toBe(0);
  });

  it('watches every table that is not listed', async () => {
    const tables = await withConnection(databaseUrl(), listTables);
    const watched = await db().$queryRaw<{ name: string }[]>`
      SELECT relname::text AS name FROM pg_trigger JOIN pg_class ON pg_class.oid = tgrelid
      WHERE tgname LIKE 'notes%'`;
    const others = tables.filter(({ name }) => !watched.some((table) => table.name === name));
    expect(others.map(({ name }) => name).sort()).toEqual(NOT_WATCHED.toSorted());
  });
});
