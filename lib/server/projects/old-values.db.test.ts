import { expect, test } from 'vitest';
import { seedRun } from '@/test/support/seed';
import { seedTeam } from '@/test/support/team';
import { setMemberRoles } from '../accounts';
import { excludeRuns } from '../campaigns';
import { updateSource } from '../imports';
import { oldAndNew } from '../platform/audit';
import { setExclusion } from '../rulings';
import { listAudit, updatePolicy, updateProject } from '.';

const details = ({ items }: { items: { detail: string }[] }) =>
  items.map(({ detail }) => detail).reverse();

test('a change of a setting records the old value and the new', async () => {
  const { row, project, lead, annotator } = await seedTeam();
  const run = await seedRun(row);
  await updatePolicy(lead, { project, policy: { reviewers: 3 } });
  await updateProject(lead, { project, name: 'Pilot' });
  await updateSource(lead, { project, source: run.sourceKey, licence: 'MIT' });
  await setMemberRoles(lead, { project, user: annotator.id, roles: ['adjudicator'] });
  expect(details(await listAudit(lead, { project }))).toEqual([
    'reviewers: from 2 to 3',
    'name: from Test project to Pilot',
    expect.stringContaining('licence: from none to MIT'),
    expect.stringContaining('roles: from annotator to adjudicator'),
  ]);
});

test('only the values that changed are taken from a row', () => {
  const row = { name: 'Old', kind: 'Same', secret: 'Hidden' };
  expect(oldAndNew(row, { name: 'New', kind: 'Same' })).toEqual({
    name: 'New',
    was: { name: 'Old' },
  });
});

test("an exclusion's reason is logged, and kept from a lead who may still review the run", async () => {
  const { row, project, lead, blindLead } = await seedTeam();
  const target = { project, run: (await seedRun(row)).digest };
  const bulk = { project, runs: [target.run] };
  await setExclusion(lead, { ...target, reason: 'Step 3 is cut' });
  await excludeRuns(lead, { ...bulk, reason: null });
  await excludeRuns(lead, { ...bulk, reason: 'Step 4 is cut' });
  await setExclusion(blindLead, { ...target, reason: null });
  expect(details(await listAudit(lead, target))).toEqual([
    'reason: Step 3 is cut',
    'reason: from Step 3 is cut to none',
    'reason: Step 4 is cut',
    'reason: from Step 4 is cut to none',
  ]);
  expect(details(await listAudit(lead, { project })).join()).toContain('reason: Step 4 is cut');
  for (const scope of [target, { project }]) {
    expect(JSON.stringify(await listAudit(blindLead, { ...scope, routine: true }))).not.toContain(
      'is cut',
    );
  }
});
