// Reviews, rulings, diagnoses and the answers of samples, as the viewer may know them.
import { Prisma, type Row } from '../../platform/db';
import {
  type Viewer,
  type Table,
  REVIEWS,
  reviewedSql,
  visibleSql,
  closedSql,
  openedSql,
  gradingShownSql,
} from './rule';
import { ANSWERS_FINAL, comparedSql } from './runs';

export const labelsWhere = (table: string, condition: Prisma.Sql): Prisma.Sql =>
  Prisma.sql`(SELECT l.* FROM ${Prisma.raw(`"${table}"`)} l
    JOIN "Run" r ON r.id = l."runId" WHERE ${condition})`;

/** Everyone's reviews of the closed runs. */
export const reviewsOf = (viewer: Viewer): Table<Row.Review> =>
  labelsWhere('Review', Prisma.sql`l.kind <> 'open' AND ${closedSql(viewer)}`);

/** The labels that people made on a run's page. They show where diagnoses do. */
export const openLabelsOf = (viewer: Viewer): Table<Row.Review> =>
  labelsWhere('Review', Prisma.sql`l.kind = 'open' AND ${openedSql(viewer)}`);

/** Everyone's rulings. A run has none until its reviews are in. */
export const rulingsOf = (viewer: Viewer): Table<Row.Ruling> =>
  labelsWhere('Ruling', visibleSql(viewer));

/** Methods' predictions on the closed runs. */
export const predictionsOf = (viewer: Viewer): Table<Row.Prediction> =>
  labelsWhere('Prediction', closedSql(viewer));

/**
 * Diagnoses of the closed runs, and of those whose labels the viewer has chosen to see. One that was
 * made with the grading or the reference can quote them, so it is withheld while they are hidden.
 */
export const diagnosesOf = (viewer: Viewer): Table<Row.Diagnosis> =>
  labelsWhere(
    'Diagnosis',
    Prisma.sql`${openedSql(viewer)} AND (${gradingShownSql(viewer.project)} OR NOT (
      l.label @> '{"shown": {"grading": true}}' OR l.label @> '{"shown": {"reference": true}}'))`,
  );

/** The labels that have findings and no verdict, on the same runs. They never close a run. */
export const findingsOf = (viewer: Viewer): Table<Row.Review> =>
  labelsWhere('Review', Prisma.sql`l.kind = 'findings' AND ${openedSql(viewer)}`);

/** The runs of samples' frames, each with the answer that it was given while hidden. */
export const sampleAnswersOf = (viewer: Viewer): Table<Row.SampleRun> =>
  labelsWhere('SampleRun', openedSql(viewer));

/** Reruns start from the steps that labels and diagnoses name, so they show where those do. */
export const rerunsOf = (viewer: Viewer): Table<Row.Rerun> =>
  labelsWhere('Rerun', openedSql(viewer));

/** The viewer's own reviews and rulings, in any project. */
export const ownReviews = ({ userId }: Viewer): Table<Row.Review> =>
  Prisma.sql`(SELECT * FROM ${REVIEWS} v WHERE "userId" = ${userId})`;

export const ownRulings = ({ userId }: Viewer): Table<Row.Ruling> =>
  Prisma.sql`(SELECT * FROM "Ruling" WHERE "userId" = ${userId})`;

/** How the runs that the viewer reviewed were ruled. A hidden check must not reveal itself. */
export const rulingsOnOwnReviews = (viewer: Viewer): Table<Row.Ruling> =>
  labelsWhere(
    'Ruling',
    Prisma.sql`l.status = 'standing' AND r."closedAt" IS NOT NULL AND r.purpose <> 'check'
      AND ${reviewedSql(viewer)}`,
  );

/** The viewer's answers to training runs, each with the trusted label that they are then shown. */
export const ownTrainingAnswers = (
  viewer: Viewer,
): Table<Pick<Row.Review, 'id' | 'runId' | 'answer'> & Pick<Row.Run, 'trustedLabel'>> =>
  Prisma.sql`(SELECT v.id, v."runId", v.answer, r."trustedLabel" FROM ${ownReviews(viewer)} v
    JOIN "Run" r ON r.id = v."runId" WHERE v.kind = 'calibration' AND r.purpose = 'training')`;

/** The rulings pinned in the guideline. Pinning ends blind work on a run, so any member may read. */
export const pinnedRulings = ({ project }: Viewer): Prisma.Sql =>
  Prisma.sql`(SELECT l.*, r."precedentNote" FROM "Ruling" l JOIN "Run" r ON r.id = l."runId"
    WHERE l."projectId" = ${project.id} AND l.status = 'standing'
      AND r."precedentNote" IS NOT NULL AND r."exclusionReason" IS NULL)`;

/** The reviews of the compared runs, less those that an open run is still collecting. */
export const comparedReviews = (viewer: Viewer): Table<Row.Review> =>
  labelsWhere(
    'Review',
    Prisma.sql`${comparedSql(viewer)} AND (${ANSWERS_FINAL} OR l."lockedAt" IS NOT NULL)
      AND l.verdict IS NOT NULL AND l.kind IN ('standard', 'extra', 'calibration', 'trusted')`,
  );
