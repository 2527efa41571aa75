import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createDatabase } from '@/test/support/create-database';
import { decisive, seedMember, seedReview } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { migrate, readMigrations } from '../platform/database/migrate';
import { withConnection } from '../platform/database/postgres/connect';
import { db } from '../platform/db';
import { submitReview } from '../reviews';
import { submitRuling } from '../rulings';
import { listUnseenText, resolveUnseenText } from '.';

const reason = 'Written for another answer.';
const flag = (runId: number) =>
  db().review.updateMany({ where: { runId }, data: { unseenReason: true } });

describe('labels with unseen text', () => {
  it("are marked by the upgrade: people's labels with both a step and a reason", async () => {
    const url = await createDatabase('empty');
    await migrate(url, readMigrations().slice(0, 1));
    const sql = (text: string) => withConnection(url, (client) => client.query(text));
    await sql(readFileSync('test/fixtures/first-schema/data.sql', 'utf8'));
    await sql(`
      UPDATE "Review" SET answer = answer || '{"reason": "Why"}' WHERE id < 4;
      UPDATE "Review" SET origin = 'imported', "userId" = NULL, source = 'Data set' WHERE id = 2;
      UPDATE "Review" SET answer = answer || '{"verdict": "no_failure", "steps": []}' WHERE id = 3;
      UPDATE "Review" SET answer = answer || '{"reason": " "}' WHERE id = 4;
      INSERT INTO "Ruling" (id, "projectId", "runId", answer, rationale, status)
        SELECT id + 100, 1, 2, answer, 'Because', 'superseded' FROM "Review" WHERE id IN (1, 3, 5)`);
    await migrate(url);
    const marked = await sql(`SELECT id FROM "Review" WHERE "unseenReason"
      UNION ALL SELECT id FROM "Ruling" WHERE "unseenReason"`);
    expect(marked.rows).toEqual([{ id: 1 }, { id: 101 }]);
  });

  it('are neither listed nor changed until their run closes', async () => {
    const { project, run, scope, a, b, review, row } = await smallCampaign();
    const lead = await seedMember(project, 'lead', 'annotator');
    await review(a, decisive(2, { reason }));
    await flag(run.id);
    const { id } = await db().review.findFirstOrThrow({ where: { runId: run.id } });
    const remove = {
      ...scope,
      labels: [{ kind: 'review' as const, id }],
      choice: 'remove' as const,
    };
    expect(await listUnseenText(lead, scope)).toEqual({ items: [], total: 0 });
    expect(await resolveUnseenText(lead, remove)).toEqual({ changed: 0 });

    await review(b, decisive(2));
    expect((await listUnseenText(lead, scope)).items).toMatchObject([
      { id, reason, steps: [2], inFinalLabel: true, writtenForSteps: null },
    ]);
    const other = await smallCampaign();
    expect(await resolveUnseenText(other.lead, { ...remove, ...other.scope })).toEqual({
      changed: 0,
    });

    const twice = await Promise.all([1, 2].map(() => resolveUnseenText(lead, remove)));
    expect(twice.map(({ changed }) => changed).sort()).toEqual([0, 1]);
    const after = await row();
    expect(after).toMatchObject({ state: 'agreed', finalStep: 2 });
    expect(after.finalLabel).not.toHaveProperty('reason');
    const versions = await db().reviewVersion.findMany({
      where: { reviewId: id },
      orderBy: { version: 'asc' },
    });
    expect(versions.map(({ answer }) => JSON.stringify(answer).includes(reason))).toEqual([
      true,
      false,
    ]);
    expect((await listUnseenText(lead, scope)).total).toBe(0);
  });

  it('leave the list when their reviewer revises the text away', async () => {
    const { run, scope, target, lead, a, b, review } = await smallCampaign();
    await review(a, decisive(2, { reason }));
    await flag(run.id);
    await submitReview(a, { ...target, answer: decisive(2) });
    await review(b, decisive(2));
    expect((await listUnseenText(lead, scope)).total).toBe(0);
  });

  it.each(['keep', 'remove'] as const)(
    'include a ruling, whose text a lead can %s',
    async (choice) => {
      const { project, run, scope, target, lead, judge, a, review, row } = await smallCampaign();
      await seedReview(project, run, 'Data set', decisive(3, { reason }));
      await review(a, decisive(5));
      await submitRuling(judge, {
        ...target,
        answer: decisive(7, { reason }),
        rationale: 'Later.',
      });
      expect((await listUnseenText(lead, scope)).total).toBe(0);
      await db().ruling.updateMany({ where: { runId: run.id }, data: { unseenReason: true } });

      const { items } = await listUnseenText(lead, scope);
      expect(items).toMatchObject([{ kind: 'ruling', steps: [7], writtenForSteps: [3] }]);
      await resolveUnseenText(lead, { ...scope, labels: items, choice });
      const after = await row();
      expect(after).toMatchObject({ state: 'ruled', finalStep: 7 });
      expect(JSON.stringify(after.finalLabel).includes(reason)).toBe(choice === 'keep');
      expect((await listUnseenText(lead, scope)).total).toBe(0);
      const entry = { action: 'unseenText.resolve', runId: run.id };
      expect(await db().auditEntry.findMany({ where: entry })).toMatchObject([
        { detail: { choice } },
      ]);
    },
  );
});
