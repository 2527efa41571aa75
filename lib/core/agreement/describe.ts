import { className } from '../labels/compare-classes';
import { describeVerdict } from '../labels/names';
import type { Taxonomy } from '../labels/taxonomy';
import { ASPECTS, type AspectId } from './aspects';
import { classNames } from './class-keys';
import { COHORT_NAMES } from './cohorts';
import { dimensionName, groupPairs } from './dimensions';
import { LENIENCY_NAMES } from './leniency';
import type { Comparison, Glossary, Mark } from './records';
import type { Selection } from './selection';

/** What an answer says of one aspect, in a few words. */
export function describeMark(mark: Mark, aspect: AspectId, taxonomies: Taxonomy[]): string {
  if (aspect === 'class') return className(mark, taxonomies) ?? 'No class';
  if (aspect === 'process' || aspect === 'outcome') {
    const rating = mark[`${aspect}Quality`];
    return rating ? `${rating} of 5` : 'Not rated';
  }
  if (aspect === 'step' && mark.verdict === 'decisive' && mark.alternatives?.length) {
    return `${describeVerdict(mark)} (or ${mark.alternatives.join(', ')})`;
  }
  if (aspect !== 'nodes' && aspect !== 'soundness') return describeVerdict(mark);
  const nodes = mark.criticalNodes?.map(
    ({ step, sound }) => `${step} ${sound ? 'sound' : 'unsound'}`,
  );
  return nodes?.join(', ') || 'No nodes';
}

const AGAINST = {
  differing: 'where the steps differ',
  final: 'against final labels',
  ruled: 'against rulings',
};

/** A selection in words. `selected` holds its pairs, from which a group takes its name. */
export function describeSelection(
  selection: Selection,
  selected: Comparison[],
  glossary: Glossary,
): string {
  const { aspect, by, reviewer, against, within, cellSize = 1 } = selection;
  const group = by && groupPairs(selected, by, glossary).find(({ key }) => key === selection.group);
  const cell = (side: string, value: string | undefined) => {
    if (value === undefined) return null;
    if (aspect !== 'step') return `${side}: ${classNames([value], glossary.taxonomies).get(value)}`;
    return `${side}: ${cellSize > 1 ? `steps ${value} to ${Number(value) + cellSize - 1}` : `step ${value}`}`;
  };
  const { name } = ASPECTS[aspect];
  const parts = [
    COHORT_NAMES[selection.cohort],
    selection.leftOut ? `Left out of the figures on ${name.toLowerCase()}` : name,
    within && `Tolerance ${within}`,
    selection.lenient && LENIENCY_NAMES[selection.lenient],
    group && `${dimensionName(by, selection.field)}: ${group.name}`,
    reviewer && [glossary.reviewerName(reviewer), against && AGAINST[against]].join(' ').trim(),
    cell('A', selection.a),
    cell('B', selection.b),
  ];
  return parts.filter(Boolean).join(' · ');
}
