import type { ReactNode } from 'react';
import { LinkTabs, projectHref } from '@/components/ui/links';
import { Page } from '@/components/ui/page';

const VIEWS = {
  releases: 'Releases',
  'releases/compare': 'Compare',
  'releases/sources': 'Sources and licences',
  'releases/replays': 'Replays',
};

interface ReleasesFrameProps {
  project: string;
  view: keyof typeof VIEWS;
  children: ReactNode;
}

export function ReleasesFrame({ project, view, children }: ReleasesFrameProps): ReactNode {
  const tabs = Object.entries(VIEWS).map(([page, name]) => ({
    name,
    href: projectHref(project, page),
    current: page === view,
  }));
  return (
    <Page
      title="Releases"
      description="A release is a checksummed version of the corpus, with its datasheet. Once cut, it never changes."
    >
      <LinkTabs label="Views of releases" look="line" tabs={tabs} />
      {children}
    </Page>
  );
}
