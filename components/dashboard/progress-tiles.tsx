import type { ReactNode } from 'react';
import { FigureTile, QuietLink, Tile, Tiles } from '@/components/charts/figure';
import { runsHref } from '@/components/ui/links';
import { Progress } from '@/components/ui/status';
import type { Dashboard } from '@/lib/core/api/dashboard';
import type { Forecast, Outlook } from '@/lib/core/dashboard/forecast';
import { formatCount, plural } from '@/lib/core/format';

function longDate(day: string): string {
  return new Date(day).toLocaleDateString('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });
}

function finishOf({ reviews, rulings }: Forecast): { value: string; detail?: string } {
  const statuses = [reviews.status, rulings.status];
  if (statuses.includes('blocked')) return { value: 'Blocked' };
  if (statuses.includes('idle')) return { value: 'No forecast' };
  const { finish, range } = rulings.finish ? rulings : reviews;
  if (!finish) return { value: 'Nothing left' };
  const end = range?.latest ? `to ${longDate(range.latest)}` : 'or any time later';
  return {
    value: longDate(finish),
    detail: range
      ? `${longDate(range.earliest)} ${end}, from ${range.days}\u00a0days of work`
      : 'No range until two days of work',
  };
}

interface WorkLeftProps {
  outlook: Outlook;
  noun: string;
  href?: string;
}

function WorkLeft({ outlook, noun, href }: WorkLeftProps): ReactNode {
  const { left, perDay, status } = outlook;
  if (status === 'done') return null;
  const rest = {
    blocked: ', some with nobody to do them.',
    idle: ', and none in the last week.',
    moving: ` at ${perDay < 10 ? perDay.toFixed(1) : formatCount(Math.round(perDay))} a day.`,
  };
  return (
    <p>
      <QuietLink href={href}>{plural(left, noun)}</QuietLink> to go{rest[status]}
    </p>
  );
}

export function ProgressTiles({
  project,
  dashboard,
}: {
  project: string;
  dashboard: Dashboard;
}): ReactNode {
  const { states, backlog, forecast } = dashboard;
  const settled = states.agreed + states.single + states.ruled;
  const queued = settled + states.open + states.disputed;
  const expected = forecast.rulings.left - states.disputed;
  const disputes = states.disputed ? runsHref(project, { state: 'disputed' }) : undefined;
  return (
    <Tiles>
      <Tile
        name="Final labels"
        value={
          <QuietLink href={settled ? runsHref(project, { label: 'any' }) : undefined}>
            {formatCount(settled)}
          </QuietLink>
        }
        detail={`of ${plural(queued, 'queued run')}`}
      >
        <Progress
          label="Queued runs with a final label"
          done={settled}
          total={Math.max(1, queued)}
        />
      </Tile>
      <Tile
        name="Awaiting adjudication"
        value={<QuietLink href={disputes}>{formatCount(states.disputed)}</QuietLink>}
        detail={
          backlog.oldestDays !== null &&
          `The oldest has waited ${backlog.oldestDays > 0 ? plural(backlog.oldestDays, 'day') : 'under a day'}`
        }
      >
        {expected > 0 && `About ${formatCount(expected)} more to come, at the rate so far.`}
      </Tile>
      <FigureTile
        name="Median time per review"
        statistic={dashboard.medianSeconds}
        style="seconds"
        href={runsHref(project, { review: 'timed' })}
      />
      <Tile name="Forecast finish (UTC)" {...finishOf(forecast)}>
        <WorkLeft
          outlook={forecast.reviews}
          noun="review"
          href={states.open ? runsHref(project, { state: 'open' }) : undefined}
        />
        <WorkLeft outlook={forecast.rulings} noun="ruling" href={disputes} />
      </Tile>
    </Tiles>
  );
}
