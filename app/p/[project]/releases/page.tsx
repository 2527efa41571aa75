import type { ReactNode } from 'react';
import { heavyPage } from '@/app/heavy-page';
import { CutRelease } from '@/components/releases/cut-release';
import { ReleaseList } from '@/components/releases/release-list';
import { ReleasesFrame } from '@/components/releases/releases-frame';
import { UnseenTextNotice } from '@/components/releases/unseen-text';
import { UnlessArchived } from '@/components/ui/archived';
import { listUnseenText } from '@/lib/server/labels';
import { load } from '@/lib/server/platform/http/load';
import { listReleases, previewRelease } from '@/lib/server/releases';
import type { ProjectProps } from '../../../props';

export const metadata = { title: 'Releases' };

async function ReleasesPage({ params }: ProjectProps): Promise<ReactNode> {
  const { project } = await params;
  const [{ items }, preview, unseen] = await Promise.all([
    load(listReleases, { project }),
    load(previewRelease, { project }),
    load(listUnseenText, { project }),
  ]);
  return (
    <ReleasesFrame>
      <UnseenTextNotice project={project} total={unseen.total} />
      <ReleaseList project={project} releases={items} />
      <UnlessArchived>
        <CutRelease
          project={project}
          preview={preview}
          taken={items.filter(({ summary }) => summary).map(({ name }) => name)}
        />
      </UnlessArchived>
    </ReleasesFrame>
  );
}

export default heavyPage(ReleasesPage);
