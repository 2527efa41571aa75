import type { Outcome } from '@/lib/core/trace/run';
import type { Item, RecordFormat } from '../format';
import { NO_PATCH, reportedPatch, testGrading } from '../grading/results';
import { asText, at, isObject, outcomeOf, stated, textAt, type Fields } from '../shared/values';

/** The lists of a summary. An instance whose evaluation broke (`error_ids`) stays unknown. */
const LISTS: Record<string, Outcome> = {
  resolved_ids: 'succeeded',
  ids_resolved: 'succeeded',
  resolved: 'succeeded',
  unresolved_ids: 'failed',
  ids_unresolved: 'failed',
  empty_patch_ids: 'failed',
  no_generation: 'failed',
};

function isReport(value: unknown): value is Fields {
  return (
    isObject(value) && 'resolved' in value && ('patch_exists' in value || 'tests_status' in value)
  );
}

function isSummary(record: Fields): boolean {
  if (Array.isArray(record.resolved)) return 'no_generation' in record || 'no_logs' in record;
  return Array.isArray(record.resolved_ids ?? record.ids_resolved);
}

/** The names of the hidden tests give the reference away, so only the grading holds them. */
function testCount(report: Fields, group: string): string | undefined {
  const [passed, failed] = ['success', 'failure'].map((key) =>
    at(report, `tests_status.${group}.${key}`),
  );
  if (!Array.isArray(passed) || !Array.isArray(failed)) return undefined;
  return `${passed.length} of ${passed.length + failed.length} passed`;
}

function reportItem(name: string, report: Fields): Item {
  const metadata = stated({
    failToPass: testCount(report, 'FAIL_TO_PASS'),
    passToPass: testCount(report, 'PASS_TO_PASS'),
  });
  const outcome = outcomeOf(report.resolved);
  const grading = [...testGrading(report), ...reportedPatch(outcome)];
  return {
    type: 'outcome',
    to: { name },
    facts: { outcome, metadata, grading },
  };
}

/** An instance's `report.json`, keyed by its id or in a folder of that name, or a run's summary. */
export const sweBenchReport: RecordFormat = {
  id: 'swe-bench-report',
  name: 'SWE-bench report',
  unit: 'record',
  detect(record) {
    const values = Object.values(record);
    if (values.length && values.every(isReport)) return true;
    return (
      isSummary(record) || (isReport(record) && !('response' in record || 'messages' in record))
    );
  },
  *read(record, { file }) {
    if (isSummary(record)) {
      for (const [key, outcome] of Object.entries(LISTS)) {
        const ids: unknown = record[key];
        if (!Array.isArray(ids)) continue;
        const grading =
          key === 'empty_patch_ids' || key === 'no_generation' ? NO_PATCH : reportedPatch(outcome);
        for (const id of ids)
          yield { type: 'outcome', to: { name: asText(id) }, facts: { outcome, grading } };
      }
    } else if (isReport(record)) {
      yield reportItem(textAt(record, 'instance_id') ?? file.folders[0] ?? file.stem, record);
    } else {
      for (const [id, report] of Object.entries(record)) {
        if (isReport(report)) yield reportItem(id, report);
      }
    }
  },
};
