import type { MethodReport } from '@/lib/core/evaluation/report';
import { groupBy } from '@/lib/core/group-by';
import { ownClassName } from '@/lib/core/labels/compare-classes';
import type { Finding } from '@/lib/core/labels/finding';
import { TRAIL_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { listedFindings } from '../answers';
import { shareOf, type Answered } from './sample';
import { categoryF1, covered, namedSteps } from './sets';

// The definitions here are those of TRAIL's scoring script, oddities included, so that a figure can
// stand beside a published one. Faultline's own are in sets.ts.

const squeezed = (name: string): string => name.toLowerCase().trim().replaceAll(' ', '');
const CATEGORIES = TRAIL_TAXONOMY.classes.map(({ name }) => squeezed(name));

/** The first category whose name holds the text. A longer or misspelt name stays apart. */
function normalised(text: string): string {
  const given = squeezed(text);
  return CATEGORIES.find((name) => name.includes(given)) ?? text.toLowerCase().trim();
}

/** An error as TRAIL's files hold it: a span id, and the category as it was spelt. */
type SpanError = { location?: string; category?: string };

function readErrors(errors: SpanError[]) {
  const categories = errors.flatMap(({ category }) => (category ? normalised(category) : []));
  return {
    locations: errors.map(({ location }) => location),
    // The script drops empty categories first, so each later one pairs with an earlier location.
    pairs: categories.map((category, at) => JSON.stringify([errors[at]?.location, category])),
    categories: categories.filter((category) => CATEGORIES.includes(category)),
  };
}

type Written = Partial<Finding> & { location?: string };

function bothSides({ run, group, findings = [], unplaced = [], prediction }: Answered) {
  const asError = (finding: Written, taxonomy?: string): SpanError => ({
    location: finding.location ?? run.steps[(finding.step ?? 0) - 1]?.sourceRef,
    category: finding.sourceCategory ?? ownClassName({ failureClass: finding.category, taxonomy }),
  });
  const listed = listedFindings(prediction);
  const given = listed.length
    ? listed
    : namedSteps(prediction).map((step) => ({ step, category: prediction.failureClass }));
  return {
    group,
    wanted: readErrors([
      ...findings.map((finding) => asError(finding, finding.taxonomy)),
      ...unplaced.map((finding) => asError(finding)),
    ]),
    given: readErrors(given.map((finding) => asError(finding, prediction.taxonomy))),
  };
}

function scores(items: Answered[], seed: number) {
  // The script passes over a trace whose prediction is missing or cannot be read.
  const traces = items.filter(({ prediction }) => !prediction.failure).map(bothSides);
  const recall = (of: 'locations' | 'pairs') =>
    shareOf(traces, (t) => covered(t.wanted[of], t.given[of]), seed, 'no trace was answered');
  const categories = traces.map(({ group, wanted, given }) => ({
    group,
    wanted: wanted.categories,
    given: given.categories,
  }));
  return {
    answered: traces.length,
    unanswered: items.length - traces.length,
    location: recall('locations'),
    joint: recall('pairs'),
    weightedF1: categoryF1(categories, seed, 'no trace was answered'),
  };
}

/** On the runs whose errors were marked in TRAIL's taxonomy. Its paper gives each benchmark apart. */
export function trailScores(all: Answered[], seed: number): MethodReport['trail'] {
  const items = all.filter(
    ({ findings, run }) =>
      findings &&
      [...findings, ...run.labels].some(({ taxonomy }) => taxonomy === TRAIL_TAXONOMY.id),
  );
  if (!items.length) return undefined;
  const benchmarks = [...groupBy(items, ({ run }) => run.benchmark ?? 'Not stated')];
  return {
    ...scores(items, seed),
    byBenchmark: Object.fromEntries(
      benchmarks
        .sort(([a], [b]) => (a < b ? -1 : 1))
        .map(([name, own]) => [name, scores(own, seed)]),
    ),
  };
}
