import type { MethodReport, Report, Slice } from '../report';
import { rankedMethods, share, type ReportTable } from './cells';

const bySlice = (report: Report, heading: string, slices: (method: MethodReport) => Slice[]) => ({
  keys: 2,
  columns: [heading, 'Method', 'Exact', 'Within 1'],
  rows: rankedMethods(report)
    .flatMap(([text, method]) => slices(method).map((slice, at) => ({ text, at, ...slice })))
    .filter(({ exact }) => exact.n > 0)
    .sort((a, b) => a.at - b.at)
    .map(({ name, text, exact, within1 }) => [
      { text: name },
      { text },
      share(exact),
      share(within1),
    ]),
});

export function lengthTable(report: Report): ReportTable {
  return {
    id: 'length',
    title: 'By run length',
    description: 'Longer runs have more steps to choose from.',
    ...bySlice(report, 'Length', (method) => method.byLength),
  };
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
  const { exact, within1 } = report.humanAgreement;
  const yardstick = [{ text: 'Any' }, { text: 'another annotator' }, share(exact), share(within1)];
  return {
    id: 'annotators',
    title: "Against each annotator's own label",
    description: 'The first row is the yardstick: how often two annotators name the same step.',
    ...annotators,
    rows: exact.n > 0 ? [yardstick, ...annotators.rows] : [],
  };
}
