import { distinctTerms, startAndEnd, isNumber } from '../words';
import { rowBuilder, type Row } from './sparse';
import { bucket, type StepFeatures } from './step-features';

/** How many of the agent's last steps are taken to hold its answer. */
const CLOSING_STEPS = 3;

type Profile = { turns: number; novelty: number; length: number };

/**
 * Describes each actor by its behaviour. Names are not used, since they differ between harnesses.
 */
function actorProfiles(read: StepFeatures[]): Map<string, Profile> {
  const profiles = new Map<string, Profile>();
  for (const { step, fresh, terms } of read) {
    const profile = profiles.get(step.actor) ?? { turns: 0, novelty: 0, length: 0 };
    profile.turns++;
    profile.novelty += (fresh.length / (terms.size || 1) - profile.novelty) / profile.turns;
    profile.length += (Math.log1p(terms.size) - profile.length) / profile.turns;
    profiles.set(step.actor, profile);
  }
  return profiles;
}

/**
 * Features that need the finished run, chiefly whether the words that a step introduced are used
 * later or in the answer.
 */
export function hindsightRows(read: StepFeatures[], reference?: string): Row[] {
  const closing = read.filter(({ step }) => step.role === 'agent').slice(-CLOSING_STEPS);
  const gold = distinctTerms(startAndEnd(reference ?? '', 4000));
  const profiles = actorProfiles(read);
  const laterTerms = new Set<string>();
  const laterCues = new Set<string>();
  const laterTurns = new Map<string, number>();
  const rows: Row[] = [];
  for (const here of read.toReversed()) {
    const { row, add } = rowBuilder();
    const { number, actor, role } = here.step;
    const place = (number - 1) / Math.max(1, read.length - 1);
    add('place', place);
    add(`fifth ${Math.min(4, Math.floor(place * 5))}`);
    add(`left ${bucket(read.length - number)}`);
    const turns = laterTurns.get(actor) ?? 0;
    add(`actor turns left ${bucket(turns)}`);
    laterTurns.set(actor, turns + 1);

    const profile = profiles.get(actor);
    if (profile) {
      add('actor share of the run', (2 * profile.turns) / read.length);
      add(`${role} actor novelty`, 2 * profile.novelty);
      add(`${role} longer than usual`, (Math.log1p(here.terms.size) - profile.length) / 2);
    }

    const reused = here.fresh.filter((term) => laterTerms.has(term));
    const answered = reused.filter((term) => closing.some((last) => last.terms.has(term)));
    add('reused', reused.length / (here.fresh.length || 1));
    add(`${role} reused words`, Math.log1p(reused.length) / 3);
    add(`${role} words in the answer`, Math.log1p(answered.length) / 3);
    add(`${role} numbers in the answer`, Math.log1p(answered.filter(isNumber).length));
    add('reference terms', here.fresh.filter((term) => gold.has(term)).length / (gold.size || 1));
    for (const cue of laterCues) add(`later ${cue}`, 0.5);

    const next = read[number];
    if (next) {
      add(`${role} before ${next.step.role}`);
      add('same actor next', next.step.actor === actor);
      add('repeat next', next.repeat);
      add('novelty next', next.fresh.length / (next.terms.size || 1));
      for (const cue of next.cues) add(`before ${cue}`);
    }
    for (const term of here.terms) laterTerms.add(term);
    for (const cue of here.cues) laterCues.add(cue);
    rows.push(row);
  }
  return rows.reverse();
}
