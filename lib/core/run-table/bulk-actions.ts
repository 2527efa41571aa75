import { plural } from '../format';

/** Why a bulk action leaves a run as it is. */
export const SKIP_WORDS = {
  excluded: 'already excluded',
  not_excluded: 'not excluded',
  disputed: 'already with an adjudicator',
  ruled: 'already ruled on',
  calibration: 'used for calibration',
  pinned: 'once pinned as a precedent, so never handed out again',
  succeeded: 'successful, and you did not ask for those',
  same_count: 'already queued for that many reviews',
  enough_reviews: 'already reviewed that many times or more',
  unqueued: 'not in the queue',
  unfinished: 'still in review',
  finished: 'already fully reviewed',
} as const;
export type Skip = keyof typeof SKIP_WORDS;

interface Outcome {
  changed: number;
  hidden: number;
  skipped: { why: Skip; runs: number }[];
  nobodyToRule: number;
}

/** What a bulk action will do or has done, a sentence a line. `done` is a word such as "queued". */
export function bulkLines(result: Outcome, done: string, when: 'before' | 'after'): string[] {
  const { changed, hidden, skipped, nobodyToRule } = result;
  const ahead = when === 'before';
  const told = changed > 0 || hidden === 0;
  return [
    told &&
      `${changed ? plural(changed, 'run') : 'No run'} ${ahead ? 'will be ' : changed ? '' : 'was '}${done}.`,
    ...skipped.map(
      ({ why, runs }) =>
        `${plural(runs, 'run')} ${ahead ? 'will stay' : 'left'} unchanged: ${SKIP_WORDS[why]}.`,
    ),
    hidden > 0 &&
      `You may still review ${plural(hidden, told ? 'more run' : 'run')}. Those that the action applies to ${ahead ? 'will be' : 'were'} ${done}. Their number is hidden, so that you learn nothing about their reviews.`,
    nobodyToRule > 0 &&
      `Nobody can rule on ${plural(nobodyToRule, 'run')} yet. ${WAYS_TO_A_RULING}`,
  ].filter((line) => typeof line === 'string');
}

export const WAYS_TO_A_RULING =
  'A lead can give the adjudicator role to someone who is not among the reviewers, or allow consensus rulings so that a reviewer can rule.';
