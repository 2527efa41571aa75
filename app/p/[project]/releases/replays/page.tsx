import type { ReactNode } from 'react';
import { heavyPage } from '@/app/heavy-page';
import { readAddress } from '@/app/props';
import { Repairs } from '@/components/releases/repairs';
import { ReplayList } from '@/components/releases/replay-list';
import { Page } from '@/components/ui/page';
import { labelVerdictSchema } from '@/lib/core/replay/tried-steps';
import { load } from '@/lib/server/platform/http/load';
import { getRepairs, listReplays } from '@/lib/server/releases';
import type { ProjectProps } from '../../../../props';

export const metadata = { title: 'Replays' };

async function ReplaysPage(props: ProjectProps): Promise<ReactNode> {
  const { project, query } = await readAddress(props);
  const verdict = labelVerdictSchema.safeParse(query.verdict).data;
  const [replays, repair] = await Promise.all([
    load(listReplays, { project, verdict, cursor: query.cursor }),
    load(getRepairs, { project }),
  ]);
  return (
    <Page
      title="Replays"
      description="A label claims that its run would have succeeded had one step been different. A replay tests that."
    >
      <ReplayList project={project} replays={replays} verdict={verdict} cursor={query.cursor} />
      <Repairs repair={repair} />
    </Page>
  );
}

export default heavyPage(ReplaysPage);
