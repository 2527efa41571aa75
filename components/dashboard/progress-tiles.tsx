import type { ReactNode } from 'react';
import type { Dashboard } from '@/lib/core/api/dashboard';
import type { Forecast, Outlook } from '@/lib/core/dashboard/forecast';
import { formatCount, plural } from '@/lib/core/format';
import { FigureTile, QuietLink, Tile, Tiles } from '../charts/figure';
import { projectHref } from '../charts/href';
import { Progress } from '../ui/progress';

function longDate(day: string): string {
  return new Date(day).toLocaleDateString('en-GB', { dateStyle: 'medium', timeZone: 'UTC' });
}

function finishOf({ reviews, rulings }: Forecast): string {
  const statuses = [reviews.status, rulings.status];
  if (statuses.includes('blocked')) return 'Blocked';
  if (statuses.includes('idle')) return 'No forecast';
  const last = rulings.finish ?? reviews.finish;
  return last ? longDate(last) : 'Nothing left';
}

function describe({ left, perDay, status, finish }: Outlook, noun: string): string | null {
  if (status === 'done') return null;
  const work = `${plural(left, noun)} to go`;
  if (status === 'blocked') return `${work}, some with nobody to do them.`;
  if (!finish) return `${work}, and none in the last week.`;
  return `${work} at ${perDay < 10 ? perDay.toFixed(1) : formatCount(Math.round(perDay))} a day.`;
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
  return (
    <Tiles>
      <Tile
        name="Final labels"
        value={formatCount(settled)}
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
        value={
          <QuietLink
            href={states.disputed ? projectHref(project, 'runs', { state: 'disputed' }) : undefined}
          >
            {formatCount(states.disputed)}
          </QuietLink>
        }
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
      />
      <Tile name="Forecast finish" value={finishOf(forecast)} detail="At the last week's pace">
        <p>{describe(forecast.reviews, 'review')}</p>
        <p>{describe(forecast.rulings, 'ruling')}</p>
      </Tile>
    </Tiles>
  );
}
