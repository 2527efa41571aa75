/*
 * The blindness rule: until all of a run's reviews are in, nobody who may review it learns anything
 * of another label on it. Only this folder may read a table of opinions, or "Run" itself;
 * anywhere else that is a lint error. Other queries select from the tables that it exports:
 *
 *   SELECT r."finalClass", count(*) FROM ${closedRuns(viewer)} r GROUP BY 1
 *
 * Each is a plain subquery, which Postgres merges into the query around it, so indexes still apply.
 * The conditions here and elsewhere are on a table of runs named `r`.
 */

export {
  type Viewer,
  type Table,
  HELD_BACK,
  inHiddenSampleSql,
  reviewedSql,
  exposedSql,
  blindSql,
  visibleSql,
  closedSql,
  openedSql,
  outcomeShownSql,
  gradingShownSql,
} from './rule';
export * from './runs';
export {
  reviewsOf,
  openLabelsOf,
  rulingsOf,
  predictionsOf,
  diagnosesOf,
  findingsOf,
  sampleAnswersOf,
  rerunsOf,
  ownReviews,
  ownRulings,
  rulingsOnOwnReviews,
  ownTrainingAnswers,
  pinnedRulings,
  comparedReviews,
} from './labels';
export * from './notes';
export * from './model-output';
export * from './modes';
export * from './unfiltered';
export * from './queries';
