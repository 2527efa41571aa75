// Tables of runs, with the label columns only where the viewer may know them.
import { can } from '@/lib/core/protocol/permissions';
import { Prisma, type Row } from '../../platform/db';
import { SUPERSEDED_REASON } from '../superseded';
import {
  type Viewer,
  type Table,
  reviewedSql,
  blindSql,
  visibleSql,
  closedSql,
  openedSql,
} from './rule';

/** The columns of "Run" that hold a label or depend on what labels say. Prisma can `omit` them. */
export const RUN_LABELS = {
  ...{ state: true, reviewsIn: true, disputeReasons: true, distance: true, trustedLabel: true },
  ...{ finalLabel: true, finalVerdict: true, finalStep: true, finalClass: true, disputedAt: true },
  ...{ referral: true, extraWanted: true, extraNote: true, precedentNote: true, formerNote: true },
  ...{ rulingLeaseUserId: true, rulingLeaseUntil: true, rulingLeaseTabs: true },
} as const;

/** The columns that grow with a run's length. They are read by name, never with the whole row. */
export const STEP_LISTS = { turnStarts: true, noteSteps: true, errorSteps: true } as const;

export const STEP_LISTS_AND_LABELS = { ...RUN_LABELS, ...STEP_LISTS };

export type RunRow = Omit<Row.Run, keyof typeof STEP_LISTS_AND_LABELS>;

const columnsWithout = (omitted: object): Prisma.Sql =>
  Prisma.raw(
    Object.keys(Prisma.RunScalarFieldEnum)
      .filter((name) => !(name in omitted))
      .map((name) => `r."${name}"`)
      .join(),
  );
const RUN_COLUMNS = columnsWithout(RUN_LABELS);

/** The columns of a `RunRow`, from the table `r`. */
export const RUN_ROW = columnsWithout(STEP_LISTS_AND_LABELS);

/** Every run of every project, without the label columns. */
export const RUNS: Table<RunRow> = Prisma.sql`(SELECT ${RUN_COLUMNS} FROM "Run" r)`;

/** The same for the runs that await reviews, which is a state that depends on no answer. */
export const OPEN_RUNS: Table<RunRow> = Prisma.sql`(
  SELECT ${RUN_COLUMNS} FROM "Run" r WHERE r.state = 'open')`;

const wholeRuns = (condition: Prisma.Sql): Table<Row.Run> =>
  Prisma.sql`(SELECT * FROM "Run" r WHERE ${condition})`;

/** For states and progress. */
export const visibleRuns = (viewer: Viewer): Table<Row.Run> => wholeRuns(visibleSql(viewer));

/** For final labels in tables, figures and exports. */
export const closedRuns = (viewer: Viewer): Table<Row.Run> => wholeRuns(closedSql(viewer));

/** For one run's page: the closed runs, and those whose labels the viewer has chosen to see. */
export const openedRuns = (viewer: Viewer): Table<Row.Run> => wholeRuns(openedSql(viewer));

/** All the project's runs, with a state and a final label only where the viewer may know them. */
export function maskedRuns(viewer: Viewer): Prisma.Sql {
  const shown = (condition: Prisma.Sql, ...names: string[]): Prisma.Sql[] =>
    names
      .map((name) => Prisma.raw(`"${name}"`))
      .map((column) => Prisma.sql`CASE WHEN ${condition} THEN r.${column} END AS ${column}`);
  return Prisma.sql`(SELECT ${Prisma.join([
    RUN_COLUMNS,
    ...shown(visibleSql(viewer), 'state', 'reviewsIn'),
    ...shown(closedSql(viewer), 'finalLabel', 'finalVerdict', 'finalStep', 'finalClass'),
  ])} FROM "Run" r WHERE r."projectId" = ${viewer.project.id})`;
}

export interface Dispute extends Row.Run {
  /** The viewer is one of its reviewers. */
  reviewed: boolean;
  extraReviews: number;
  /** The id of the ruling that waits for confirmation, and its author. */
  proposal: number | null;
  proposedBy: string | null;
}

/** The disputes that the viewer may rule on: as an adjudicator, or by consensus as a reviewer. */
export function disputesFor(viewer: Viewer): Table<Dispute> {
  const { project, roles } = viewer;
  const proposal = Prisma.sql`FROM "Ruling" WHERE "runId" = r.id AND status = 'proposed'`;
  return Prisma.sql`(SELECT r.*, ${reviewedSql(viewer)} AS reviewed,
      (SELECT count(*)::int FROM "Review" WHERE "runId" = r.id AND kind = 'extra') AS "extraReviews",
      (SELECT id ${proposal}) AS proposal, (SELECT "userId" ${proposal}) AS "proposedBy"
    FROM "Run" r WHERE r."projectId" = ${project.id} AND r.state = 'disputed'
      AND CASE WHEN ${reviewedSql(viewer)} THEN ${project.policy.consensus}::boolean
        ELSE ${can(roles, 'adjudicate')}::boolean END
      AND NOT ${blindSql(viewer)})`;
}

export const ANSWERS_FINAL = Prisma.sql`(r."closedAt" IS NOT NULL OR r.purpose IN ('training', 'check'))`;

/**
 * For agreement: the closed runs, calibration runs, and runs that closed once and were then asked
 * for more reviews. No lead or adjudicator is given any of those to review.
 */
export const comparedRuns = (viewer: Viewer): Table<Row.Run> => wholeRuns(comparedSql(viewer));

export function comparedSql(viewer: Viewer): Prisma.Sql {
  // An import excludes a superseded run only if those who labelled it have labelled the new one too.
  return Prisma.sql`((${ANSWERS_FINAL} OR r."labelsShown") AND ${visibleSql(viewer)}
    AND r."exclusionReason" IS DISTINCT FROM ${SUPERSEDED_REASON})`;
}
