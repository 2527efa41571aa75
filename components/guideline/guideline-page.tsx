import type { ReactNode } from 'react';
import { Rationale } from '@/components/answer/answer-summary';
import { DraftBadge } from '@/components/drafts/draft-badge';
import { Markdown } from '@/components/trace/markdown';
import { UnlessArchived } from '@/components/ui/archived';
import { ButtonLink, Link } from '@/components/ui/button';
import { projectHref } from '@/components/ui/links';
import { Card, Page } from '@/components/ui/page';
import { Badge, Notice } from '@/components/ui/status';
import { Time } from '@/components/ui/time';
import type { GuidelineView, Precedent } from '@/lib/core/api/guidelines';
import { mappedName } from '@/lib/core/guidelines/edit-taxonomy';
import { describeVerdict } from '@/lib/core/labels/names';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { Changes } from './changes';
import { ConfirmReading } from './confirm-reading';

function ClassesCard({ taxonomy }: { taxonomy: Taxonomy }): ReactNode {
  return (
    <Card title="Failure classes" description={`Taxonomy: ${taxonomy.name}`}>
      <ul className="flex flex-col gap-2.5 wrap-anywhere">
        {taxonomy.classes.map((each, at) => (
          <li key={each.id}>
            {each.group && each.group !== taxonomy.classes[at - 1]?.group && (
              <h3 className="mb-1.5 border-b pb-1 text-xs font-semibold text-muted">
                {each.group}
              </h3>
            )}
            <p className="flex flex-wrap items-center gap-x-2 font-medium">
              {each.name}
              {each.mapsTo && <Badge>Maps to {mappedName(each)}</Badge>}
            </p>
            <p className="text-muted">{each.description}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function PrecedentsCard({
  project,
  precedents,
}: {
  project: string;
  precedents: Precedent[];
}): ReactNode {
  return (
    <Card title="Precedents">
      {precedents.length === 0 && (
        <p className="text-muted">None yet. A lead or an adjudicator pins a ruling from its run.</p>
      )}
      <ul className="flex flex-col gap-4 wrap-anywhere">
        {precedents.map((each) => (
          <li key={each.run} className="flex flex-col gap-1">
            <p className="font-medium whitespace-pre-wrap">{each.note}</p>
            <p className="flex flex-wrap items-center gap-2">
              <Link
                className="link"
                href={projectHref(project, `runs/${each.run}`, { step: each.steps[0] })}
              >
                Run {each.runName}
              </Link>
              <Badge tone="mark">{describeVerdict(each)}</Badge>
              {each.className && <Badge>{each.className}</Badge>}
            </p>
            <Rationale ruling={each} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function VersionsCard({ project, view }: { project: string; view: GuidelineView }): ReactNode {
  return (
    <Card title="Versions">
      <ul className="flex flex-col gap-2.5">
        {view.versions.map(({ version, note, createdAt }) => (
          <li key={version}>
            <p className="flex justify-between gap-2">
              <Link
                className="link aria-[current]:font-semibold"
                aria-current={version === view.guideline.version ? 'page' : undefined}
                href={projectHref(project, 'guideline', { version })}
              >
                Version {version}
              </Link>
              <span className="text-xs text-muted">
                <Time value={createdAt} />
              </span>
            </p>
            <p className="wrap-anywhere text-muted">{note}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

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

interface GuidelinePageProps {
  project: string;
  view: GuidelineView;
  mayEdit: boolean;
}

export function GuidelinePage({ project, view, mayEdit }: GuidelinePageProps): ReactNode {
  const { version, text, taxonomy } = view.guideline;
  const newest = version === view.versions[0]?.version;
  const here = `/p/${project}/guideline`;
  return (
    <Page
      title="Guideline"
      description={`Version ${version}. Each review records the version that it was made under.`}
      actions={
        newest ? (
          <UnlessArchived>
            {mayEdit && <DraftBadge project={project} subject="guideline" />}
            {mayEdit && <ButtonLink href={`${here}/edit`}>Edit</ButtonLink>}
            {!view.confirmed && <ConfirmReading project={project} version={version} />}
          </UnlessArchived>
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
