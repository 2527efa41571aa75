import { expect, it } from 'vitest';
import { seedTeam } from '@/test/support/team';
import { tokenActor } from '../platform/auth/credentials';
import { updateProject } from '../projects';
import {
  createProjectToken,
  createToken,
  listProjectTokens,
  removeMember,
  revokeProjectToken,
} from '.';

it("lets every lead see and revoke the project's tokens, and no others", async () => {
  const { project, lead, blindLead: maker } = await seedTeam();
  const other = await seedTeam();
  const { id, token } = await createProjectToken(maker, { project, name: 'harness' });
  const personal = await createToken(maker, { name: 'own script' });
  const foreign = await createProjectToken(other.lead, { project: other.project, name: 'theirs' });
  const listed = async () => (await listProjectTokens(lead, { project })).items;

  expect(await listed()).toMatchObject([{ id, madeBy: maker.name, working: true }]);
  for (const each of [personal, foreign]) {
    await expect(revokeProjectToken(lead, { project, id: each.id })).rejects.toThrow(/no such/);
  }
  await removeMember(lead, { project, user: maker.id });
  expect(await listed()).toMatchObject([{ id, working: false }]);

  await updateProject(lead, { project, archived: true });
  await revokeProjectToken(lead, { project, id });
  expect(await listed()).toEqual([]);
  await expect(tokenActor(`Bearer ${token}`)).rejects.toThrow(/revoked/);
});
