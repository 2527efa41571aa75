// The parts of `replay` that open the database. They are loaded only for --project.
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { Refusal } from '@/lib/core/errors';
import { formatCount, plural } from '@/lib/core/format';
import { groupBy } from '@/lib/core/group-by';
import { runSchema, type Run } from '@/lib/core/trace/run';
import type { OutcomeRow } from '@/lib/eval/replay/outcomes-file';
import { jsonLine } from '@/lib/formats/release/folder';
import { OPERATOR } from '@/lib/server/platform/context';
import { exportDisputes, importReplayOutcomes } from '@/lib/server/releases';
import { say } from './output';
import { withProject } from './project';

/** Well within the size that one import takes. */
const ROWS_AT_ONCE = 5000;

export function requireProject(name: string): Promise<void> {
  return withProject(name, async () => undefined);
}

export function disputedRuns(name: string): Promise<{ slug: string; runs: Run[] }> {
  return withProject(name, async (slug) => {
    const { body } = await exportDisputes(OPERATOR, { project: slug });
    const runs: Run[] = [];
    for await (const line of createInterface(Readable.from(body))) {
      runs.push(runSchema.parse(JSON.parse(line)));
    }
    if (!runs.length) throw new Refusal('invalid', `No run of ${name} awaits a ruling.`);
    return { slug, runs };
  });
}

export function recordOutcomes(
  name: string,
  outcomes: OutcomeRow[],
): Promise<Record<'added' | 'duplicates' | 'rejected', number>> {
  const rows = outcomes.filter(({ outcome }) => outcome !== 'error');
  return withProject(name, async (project) => {
    let [added, duplicates] = [0, 0];
    const rejected: string[] = [];
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
      const text = rows
        .slice(at, at + ROWS_AT_ONCE)
        .map(jsonLine)
        .join('');
      const result = await importReplayOutcomes(OPERATOR, { project, text });
      added += result.added;
      duplicates += result.duplicates;
      rejected.push(...result.rejected.map(({ message }) => message));
    }
    for (const [message, same] of groupBy(rejected, (message) => message)) {
      say(`rejected: ${plural(same.length, 'outcome')}: ${message}`);
    }
    if (rejected.length) process.exitCode = 1;
    say(
      `Recorded ${plural(added, 'outcome')} in ${name}, which had ${formatCount(duplicates)} already.`,
    );
    return { added, duplicates, rejected: rejected.length };
  });
}
