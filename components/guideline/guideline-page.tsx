import type { ReactNode } from 'react';
import type { GuidelineView } from '@/lib/core/api/guidelines';
import { Markdown } from '../trace/markdown';
import { UnlessArchived } from '../ui/archived';
import { ButtonLink } from '../ui/button';
import { Notice } from '../ui/notice';
import { Card, Page } from '../ui/page';
import { Changes } from './changes';
import { ConfirmButton } from './confirm-button';
import { ClassesCard, PrecedentsCard, VersionsCard } from './side-cards';

function WhatChanged({ view, newest }: { view: GuidelineView; newest: boolean }): ReactNode {
  const { guideline, previous, lastRead, versions } = view;
  if (newest && lastRead) {
    return (
      <Card title={`What changed since version ${lastRead.version}`} className="border-accent">
        <ul className="mb-4 flex flex-col gap-1 wrap-anywhere">
          {versions
            .filter(({ version }) => version > lastRead.version)
            .map(({ version, note }) => (
              <li key={version}>
                <span className="font-medium">Version {version}:</span> {note}
              </li>
            ))}
        </ul>
        <Changes from={lastRead} to={guideline} />
      </Card>
    );
  }
  return (
    previous && (
      <details className="rounded-lg border bg-surface px-4 py-3">
        <summary className="mb-0 cursor-pointer font-medium">
          Changes from version {previous.version}
        </summary>
        <div className="mt-3">
          <Changes from={previous} to={guideline} />
        </div>
      </details>
    )
  );
}

export function GuidelinePage({
  project,
  view,
  mayEdit,
}: {
  project: string;
  view: GuidelineView;
  mayEdit: boolean;
}): ReactNode {
  const { version, text, taxonomy } = view.guideline;
  const newest = version === view.versions[0]?.version;
  const here = `/p/${project}/guideline`;
  return (
    <Page
      title="Guideline"
      description={`Version ${version}. Each review records the version that it was made under.`}
      actions={
        newest ? (
          <>
            {mayEdit && (
              <UnlessArchived>
                <ButtonLink href={`${here}/edit`}>Edit</ButtonLink>
              </UnlessArchived>
            )}
            {!view.confirmed && (
              <UnlessArchived>
                <ConfirmButton project={project} version={version} />
              </UnlessArchived>
            )}
          </>
        ) : (
          <ButtonLink href={here}>Read the newest version</ButtonLink>
        )
      }
    >
      <Notice tone="warn">{!newest && 'This is an earlier version.'}</Notice>
      <WhatChanged view={view} newest={newest} />
      <div className="grid items-start gap-6 lg:grid-cols-[minmax(0,1fr)_23rem]">
        <Card className="px-2 py-1 leading-relaxed">
          <Markdown text={text} />
        </Card>
        <div className="flex min-w-0 flex-col gap-6">
          <ClassesCard taxonomy={taxonomy} />
          <PrecedentsCard project={project} precedents={view.precedents} />
          <VersionsCard project={project} view={view} />
        </div>
      </div>
    </Page>
  );
}
