import type { NamedStyle, Statistic } from '../stats/statistic';
import type { AspectId } from './aspects';
import { LENIENCY_NAMES, leniencySchema, type Leniency } from './leniency';
import type { Summary } from './summary';

export interface NamedFigure {
  aspect: AspectId;
  name: string;
  style: NamedStyle;
  statistic: Statistic;
  /** What it tells a reader who does not know the measure. */
  meaning?: string;
  /** The tolerance that it counts as agreement. */
  within?: number;
  /** The rule by which it counts different steps as agreement. */
  lenient?: Leniency;
}

type Row = [name: string, style: NamedStyle, statistic: Statistic, meaning?: string];

const KAPPA = "Cohen's kappa";
const ALPHA = "Krippendorff's alpha";
const NEAR_MISS = 'A near miss counts for more than a far one';
const BY_LENGTH = 'Same step beyond a random guess in each run';

const LENIENCY_MEANINGS: Record<Leniency, string> = {
  sameTurn: 'Both steps belong to one decision of the agent',
  withAlternatives: "The same step, or one is among the other's alternatives",
};

function stepFigures({ step }: Summary): NamedFigure[] {
  const forgiving = leniencySchema.options.map((lenient): NamedFigure => ({
    aspect: 'step',
    name: LENIENCY_NAMES[lenient],
    style: 'percent',
    statistic: step[lenient],
    meaning: LENIENCY_MEANINGS[lenient],
    lenient,
  }));
  const near = ([1, 3, 5] as const).map((within): NamedFigure => ({
    aspect: 'step',
    name: within === 1 ? 'Within 1 step' : `Within ${within} steps`,
    style: 'percent',
    statistic: step[`within${within}`],
    within,
  }));
  return [
    ...named('step', [['Same step', 'percent', step.exact]]),
    ...forgiving,
    ...near,
    ...named('step', [
      [KAPPA, 'decimal', step.kappa, 'Same step beyond chance, for two fixed reviewers'],
      [ALPHA, 'decimal', step.alpha, 'Same step beyond chance, for any reviewers'],
      ['Alpha on position', 'decimal', step.alphaPosition, NEAR_MISS],
      ['Kappa by length', 'decimal', step.kappaByLength, BY_LENGTH],
      ['Mean distance in steps', 'steps', step.meanDistance],
      ['Median distance in steps', 'steps', step.medianDistance],
    ]),
  ];
}

function named(aspect: AspectId, rows: Row[]): NamedFigure[] {
  return rows.map(([name, style, statistic, meaning]) => ({
    aspect,
    name,
    style,
    statistic,
    meaning,
  }));
}

function nominal(aspect: AspectId, { exact, kappa, alpha }: Summary['verdict']): NamedFigure[] {
  return named(aspect, [
    ['Same answer', 'percent', exact],
    [KAPPA, 'decimal', kappa],
    [ALPHA, 'decimal', alpha],
  ]);
}

function rating(aspect: AspectId, figures: Summary['processQuality']): NamedFigure[] {
  return named(aspect, [
    ['Same rating', 'percent', figures.exact],
    ['Within 1 point', 'percent', figures.within1],
    ['Ordinal alpha', 'decimal', figures.alpha],
  ]);
}

/** A summary's figures in reading order. Optional parts of a review appear only if collected. */
export function listFigures(summary: Summary): NamedFigure[] {
  const optional = [
    ...named('overlap', [['Set overlap', 'decimal', summary.compound.overlap]]),
    ...rating('process', summary.processQuality),
    ...rating('outcome', summary.outcomeQuality),
    ...named('nodes', [['Set overlap', 'decimal', summary.criticalNodes.overlap]]),
    ...named('soundness', [['Same answer', 'percent', summary.criticalNodes.soundness]]),
  ];
  return [
    ...stepFigures(summary),
    ...nominal('verdict', summary.verdict),
    ...nominal('class', summary.class),
    ...nominal('compound', summary.compound),
    ...optional.filter((figure) => figure.statistic.n > 0),
  ];
}
