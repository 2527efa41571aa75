import { expect, it } from 'vitest';
import { seedTeam } from '@/test/support/team';
import { createDemo } from '..';
import { getProject, updateProject } from '../../projects';

it("opens a person's own demo again, and names a further one apart", async () => {
  const { lead, blindLead } = await seedTeam();
  const open = () => createDemo(lead, { reuse: true });
  const [first, again] = await Promise.all([open(), open()]);
  expect(again).toEqual(first);
  expect(await createDemo(blindLead, { reuse: true })).not.toEqual(first);

  const { slug: project } = await createDemo(lead, {});
  expect(await getProject(lead, { project })).toMatchObject({ name: 'Demo 2' });
  await updateProject(lead, { project, archived: true });
  expect(await open()).toEqual(first);
});
