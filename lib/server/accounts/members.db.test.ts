import { expect, test } from 'vitest';
import { decisive, seedRun } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { getRunLabels } from '../labels';
import { db } from '../platform/db';
import { updatePolicy } from '../projects';
import { claimRun } from '../reviews';
import { removeMember, setMemberRoles } from '.';

test.each(['made an annotator', 'removed and invited again'])(
  'an adjudicator who is %s gets no run whose labels they could read',
  async (change) => {
    const { project, scope, target, lead, judge, a, b, review } = await smallCampaign();
    await review(a, decisive(2));
    await review(b, decisive(2));
    expect((await getRunLabels(judge, target)).labels?.reviews).toHaveLength(2);

    if (change === 'made an annotator') {
      await setMemberRoles(lead, { ...scope, user: judge.id, roles: ['annotator'] });
    } else {
      await removeMember(lead, { ...scope, user: judge.id });
      await db().member.create({
        data: { projectId: project.id, userId: judge.id, roles: ['annotator'] },
      });
    }
    await updatePolicy(lead, { ...scope, policy: { reviewers: 3 } });
    expect((await claimRun(judge, scope)).assignment).toBeNull();

    const unseen = await seedRun(project);
    expect((await claimRun(judge, scope)).assignment?.view.run.id).toBe(unseen.digest);
  },
);
