import Link from 'next/link';
import type { ReactNode } from 'react';
import type { GuidelineView, Precedent } from '@/lib/core/api/guidelines';
import { mappedName } from '@/lib/core/guidelines/edit-taxonomy';
import { describeVerdict } from '@/lib/core/labels/names';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { projectHref } from '../charts/href';
import { Badge } from '../ui/badge';
import { Card } from '../ui/page';
import { Time } from '../ui/time';

export function ClassesCard({ taxonomy }: { taxonomy: Taxonomy }): ReactNode {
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

export function PrecedentsCard({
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
                prefetch={false}
                className="link"
                href={projectHref(project, `runs/${each.run}`, { step: each.steps[0] })}
              >
                Run {each.sourceId}
              </Link>
              <Badge tone="mark">{describeVerdict(each)}</Badge>
              {each.className && <Badge>{each.className}</Badge>}
            </p>
            <p className="whitespace-pre-wrap text-muted">{each.rationale}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function VersionsCard({
  project,
  view,
}: {
  project: string;
  view: GuidelineView;
}): ReactNode {
  return (
    <Card title="Versions">
      <ul className="flex flex-col gap-2.5">
        {view.versions.map(({ version, note, createdAt }) => (
          <li key={version}>
            <p className="flex justify-between gap-2">
              <Link
                prefetch={false}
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
