import { describe, expect, test, vi } from 'vitest';
import { isRefusal } from '@/lib/core/errors';
import { DEFAULT_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { chatRun } from '@/test/support/chat-runs';
import { importFiles, newProject, runsOf } from '@/test/support/imports';
import { decisive, seedMember, seedReview, seedRun } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { removeMember, setMemberRoles } from '../accounts';
import { dequeueRuns, drawBatch, queueRuns, setCalibration } from '../campaigns';
import { openRunLabels } from '../labels';
import { settleRuns } from '../labels/settle-runs';
import { publishGuideline, updatePolicy } from '../projects';
import { claimRun, submitReview } from '../reviews';
import { setExclusion } from '../rulings';
import { loadProject } from './context';
import { db, transaction } from './db';

const waitingFor = (count) =>
  vi.waitFor(
    async () => {
      const [{ waiting }] = await db()
        .$queryRaw`SELECT count(*)::int AS waiting FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`;
      if (!count(waiting)) throw new Error('Not yet waiting.');
    },
    { timeout: 20_000, interval: 10 },
  );

/** Holds a run's row while the writes start in order, so that each is under way before any commits. */
async function race(run, writes) {
  const started = [];
  let finished = 0;
  await transaction(async (tx) => {
    await tx.$executeRaw`SELECT 1 FROM "Run" WHERE id = ${run.id} FOR UPDATE`;
    for (const write of writes) {
      started.push(
        write()
          .catch((error) => error)
          .finally(() => finished++),
      );
      await waitingFor((waiting) => waiting + finished >= started.length);
    }
  });
  return Promise.all(started);
}

const own = (mapsTo) => ({
  id: 'own',
  name: 'Ours',
  classes: [{ id: 'loop', name: 'Loop', description: '', mapsTo }],
});
const [first, second] = DEFAULT_TAXONOMY.classes.map(({ id }) => id);
const publish = ({ lead, scope }, baseVersion, mapsTo) =>
  publishGuideline(lead, {
    ...scope,
    baseVersion,
    text: 'Text',
    note: 'Map',
    taxonomy: own(mapsTo),
  });
const policy = (changes) => (c) => updatePolicy(c.lead, { ...c.scope, policy: changes });
const chosen = (c) => ({ ...c.scope, runs: [c.run.digest] });

const WRITES = {
  'a lower tolerance': policy({ tolerance: 0 }),
  'more reviewers': policy({ reviewers: 3 }),
  'fewer reviewers': policy({ reviewers: 1 }),
  'spot checks': policy({ spotCheck: 1 }),
  'a remapped class': (c) => publish(c, 2, second),
  'a batch': (c) => drawBatch(c.lead, { ...c.scope, name: 'One', size: 1, seed: 1, tolerance: 0 }),
  'removing the member': (c) => removeMember(c.lead, { ...c.scope, user: c.b.id }),
  'a change of roles': (c) =>
    setMemberRoles(c.lead, { ...c.scope, user: c.b.id, roles: ['adjudicator'] }),
  'an exclusion': (c) => setExclusion(c.lead, { ...c.target, reason: 'Broken' }),
  calibration: (c) => setCalibration(c.lead, { ...chosen(c), purpose: 'check' }),
  queueing: (c) => queueRuns(c.lead, { ...chosen(c), reviewers: 3 }),
  dequeueing: (c) => dequeueRuns(c.lead, chosen(c)),
  'opening the labels': (c) => openRunLabels(c.lead, c.target),
};

describe.each(['submit', 'claim'])('a %s', (action) => {
  describe.each(['before', 'after'])('that starts just %s', (order) => {
    test.each(Object.keys(WRITES))(
      '%s leaves the run settled under the rules that stand',
      async (name) => {
        const c = await smallCampaign({ tolerance: 1 });
        await publish(c, 1, first);
        await seedReview(c.project, c.run, 'Data set', decisive(2, { failureClass: first }));
        if (action === 'submit') await claimRun(c.b, c.scope);
        const answer = decisive(3, { failureClass: 'loop', taxonomy: 'own' });
        const work = () =>
          action === 'submit' ? submitReview(c.b, { ...c.target, answer }) : claimRun(c.b, c.scope);
        const write = () => WRITES[name](c);

        const results = await race(c.run, order === 'before' ? [work, write] : [write, work]);
        const [worked, written] = order === 'before' ? results : results.toReversed();
        expect(written).not.toBeInstanceOf(Error);
        // Only someone who has just lost the role is turned away.
        if (worked instanceof Error) {
          expect([isRefusal(worked), order, /member|roles/.test(name)]).toEqual([
            true,
            'after',
            true,
          ]);
        }

        const stored = await c.row();
        await settleRuns(db(), await loadProject(db(), c.project.id), [c.run.id]);
        expect(stored).toEqual(await c.row());
        const annotates = { some: { projectId: c.project.id, roles: { has: 'annotator' } } };
        const stranded = {
          runId: c.run.id,
          state: 'active',
          NOT: { user: { members: annotates } },
        };
        expect(await db().assignment.count({ where: stranded })).toBe(0);
      },
    );
  });
});

test('an import under way is covered by a change of policy', async () => {
  const project = await newProject();
  const lead = await seedMember(project, 'lead');
  await importFiles(project, { 'a.json': chatRun('one') });
  const [run] = await runsOf(project);
  const more = { 'a.json': { ...chatRun('one'), model: 'filled-in' }, 'b.json': chatRun('two') };
  const results = await race(run, [
    () => importFiles(project, more),
    () => updatePolicy(lead, { project: project.slug, policy: { reviewers: 3 } }),
  ]);
  expect(results.filter((result) => result instanceof Error)).toEqual([]);
  expect((await runsOf(project)).map(({ reviewsWanted }) => reviewsWanted)).toEqual([3, 3]);
});

test('a submit does not wait for one on another run', async () => {
  const { project, a, b, scope, run, target } = await smallCampaign({ reviewers: 1 });
  await claimRun(a, scope);
  const other = await seedRun(project);
  await claimRun(b, scope);
  let stuck;
  await transaction(async (tx) => {
    await tx.$executeRaw`SELECT 1 FROM "Run" WHERE id = ${run.id} FOR UPDATE`;
    stuck = submitReview(a, { ...target, answer: decisive(2) });
    await waitingFor((waiting) => waiting === 1);
    const reply = await submitReview(b, { ...scope, run: other.digest, answer: decisive(2) });
    expect(reply.counted).toBe(true);
  });
  expect((await stuck).counted).toBe(true);
});
