import type { Breakdowns, LabelNoise, MethodReport, Report, Slice } from '../report';
import { rankedMethods, share, type ReportTable } from './cells';

type Body = Pick<ReportTable, 'keys' | 'columns' | 'rows'>;

/** A row for each method in each group, and then people's agreement there. */
function bySlice(
  report: Report,
  heading: string,
  slices: (method: MethodReport) => Slice[],
  people: Slice[] = [],
): Body {
  const all = [
    ...rankedMethods(report).flatMap(([text, method]) =>
      slices(method).map((slice) => ({ text, ...slice })),
    ),
    ...people.map((slice) => ({ text: 'two annotators', ...slice })),
  ];
  const order = new Map([...new Set(all.map(({ name }) => name))].map((name, at) => [name, at]));
  return {
    keys: 2,
    columns: [heading, 'Method', 'n', 'Exact', 'Same turn', 'Within 1'],
    rows: all
      .filter(({ exact }) => exact.n > 0)
      .sort((a, b) => (order.get(a.name) ?? 0) - (order.get(b.name) ?? 0))
      .map(({ name, text, exact, sameTurn, within1 }) => [
        { text: name },
        { text },
        { count: exact.n },
        ...[exact, sameTurn, within1].map(share),
      ]),
  };
}

function breakdown(report: Report, heading: string, pick: (all: Breakdowns) => Slice[]): Body {
  return bySlice(report, heading, pick, pick(report.humanAgreement));
}

const PEOPLE = 'n counts runs; for two annotators, who stand beside the methods, it counts pairs.';

export function lengthTable(report: Report): ReportTable {
  return {
    id: 'length',
    title: 'By run length',
    description: `Longer runs have more steps to choose from. ${PEOPLE}`,
    ...breakdown(report, 'Length', ({ byLength }) => byLength),
  };
}

/** The fields that are broken down unasked. */
const USUAL_FIELDS = [
  { id: 'benchmark', title: 'By benchmark', heading: 'Benchmark', key: 'byBenchmark' },
  { id: 'model', title: "By the agent's model", heading: 'Model', key: 'byModel' },
] as const;

/** An id goes into addresses, HTML and LaTeX, so other signs in a field's name are spelt in hex. */
export function fieldTableId(field: string): string {
  const plain = field.replace(/[^\w.]/g, (sign) => `-${sign.charCodeAt(0).toString(16)}-`);
  return USUAL_FIELDS.some(({ id }) => id === field) ? field : `by-${plain}`;
}

/** By benchmark and by model where the runs differ in them, and by every field that was asked for. */
export function fieldTables(report: Report): ReportTable[] {
  const description = `The largest group comes first. ${PEOPLE}`;
  const asked = Object.keys(report.humanAgreement.byField);
  const usual = USUAL_FIELDS.filter(
    ({ id, key }) =>
      !asked.includes(id) && rankedMethods(report).some(([, method]) => method[key].length > 1),
  ).map(({ id, title, heading, key }) => ({
    id,
    title,
    description,
    ...breakdown(report, heading, (all) => all[key]),
  }));
  const chosen = asked.map((field) => {
    const { title = `By ${field}`, heading = 'Value' } =
      USUAL_FIELDS.find(({ id }) => id === field) ?? {};
    const body = breakdown(report, heading, ({ byField }) => byField[field] ?? []);
    return { id: fieldTableId(field), title, description, ...body };
  });
  return [...usual, ...chosen];
}

export function classTable(report: Report): ReportTable {
  return {
    id: 'class',
    title: 'By failure class',
    description: 'By the class of the label, largest first.',
    ...bySlice(report, 'Class', (method) => method.byClass),
  };
}

export function annotatorsTable(report: Report): ReportTable {
  const annotators = bySlice(report, 'Annotator', (method) => method.byAnnotator);
  const { exact, sameTurn, within1 } = report.humanAgreement;
  const yardstick = [
    { text: 'Any' },
    { text: 'another annotator' },
    { count: exact.n },
    ...[exact, sameTurn, within1].map(share),
  ];
  return {
    id: 'annotators',
    title: "Against each annotator's own label",
    description: 'The first row is the yardstick: how often two annotators name the same step.',
    ...annotators,
    rows: exact.n > 0 ? [yardstick, ...annotators.rows] : [],
  };
}

const SETTLEMENTS = {
  agreed: 'Agreed',
  ruled: 'Ruled',
  agreedLessRuled: 'Agreed less ruled',
  disputed: 'Disputed',
  agreedLessDisputed: 'Agreed less disputed',
} as const;
type Settlement = keyof LabelNoise['exact'];

export function labelNoiseTable(report: Report): ReportTable {
  const methods = rankedMethods(report).flatMap(([text, { labelNoise }]) =>
    labelNoise ? [{ text, labelNoise }] : [],
  );
  const runs = (kind: Settlement) => methods[0]?.labelNoise.exact[kind].n ?? 0;
  const shown: Settlement[] = ['agreed'];
  if (runs('ruled') || !runs('disputed')) shown.push('ruled', 'agreedLessRuled');
  if (runs('disputed')) shown.push('disputed', 'agreedLessDisputed');
  const measures = [
    ['exact', 'Exact'],
    ['sameTurn', 'Same turn'],
  ] as const;
  const rows = measures.flatMap(([measure, name]) =>
    methods.map(({ text, labelNoise }) => [
      { text: name },
      { text },
      ...shown.map((kind) => share(labelNoise[measure][kind])),
      share(report.humanAgreement[measure]),
    ]),
  );
  const disputed = runs('disputed')
    ? `, and on ${runs('disputed')} that another annotator disputes`
    : '';
  return {
    id: 'label-noise',
    title: 'Label noise',
    description:
      `Accuracy on the labels that were agreed (${runs('agreed')}) and ruled (${runs('ruled')})` +
      `${disputed}. The ceiling is how often two annotators agree, over all pairs. A method can ` +
      'pass it on the agreed labels, which are the easier ones.',
    keys: 2,
    columns: ['Measure', 'Method', ...shown.map((kind) => SETTLEMENTS[kind]), 'Ceiling'],
    rows: shown.some(runs) ? rows : [],
  };
}
