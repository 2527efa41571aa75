import type { ImportReport } from '@/lib/core/api/imports';
import { Refusal } from '@/lib/core/errors';
import { storableText } from '@/lib/core/trace/text';
import type { Entry } from '@/lib/formats';
import type { AddressedEvent, RunEvent } from '@/lib/formats/pipeline/events';
import { READERS_VERSION } from '@/lib/formats/pipeline/identity';
import { joinToRuns, RunIndex, runName } from '@/lib/formats/pipeline/match-run';
import { roughSize } from '@/lib/formats/run-size';
import type { TableAuthors } from '@/lib/formats/table/authors';
import { RUNS } from '../labels/visibility';
import { writeAudit } from '../platform/audit';
import { putBlob } from '../platform/blobs';
import type { Project } from '../platform/context';
import { db, json, transaction, type Db, type Row } from '../platform/db';
import { betweenChanges } from '../platform/large-change';
import { holdProject } from '../platform/project-lock';
import { withTightHeap } from '../platform/tight-heap';
import type { Filled, Merged, StoreOptions } from './merge-into-runs';
import { projectAuthors, readInput, type ImportInput } from './read-input';
import { exposeToViewers } from './seen-labels';
import { storeMatched } from './store-matched';
import { storeRuns } from './store-runs';
import { hasAnySteps, runsNamed } from './stored-run';
import { arrivalOf, findSuperseded, type Arrival } from './supersede/find-superseded';
import {
  reportSuperseded,
  storeSuperseded,
  type SupersededItem,
} from './supersede/store-superseded';
import { Tally } from './tally';

/** Runs are stored in batches of one transaction each, small enough to hold no lock for long. */
const BATCH = { bytes: 6e6, runs: 500 };

function weight({ run, images }: RunEvent): number {
  return images.reduce((sum, image) => sum + image.bytes.length, roughSize(run));
}

async function markAsRead(importIds: string[]): Promise<void> {
  const data = { readersVersion: READERS_VERSION };
  await db().import.updateMany({ where: { id: { in: importIds } }, data });
}

class Importer {
  private readonly tally = new Tally();
  private readonly index = new RunIndex();
  private readonly touched = new Set<number>();
  private readonly added = new Set<number>();
  private readonly arrivals: Arrival[] = [];
  private readonly filled: Filled[] = [];
  private readonly originals = new Map<Entry, Promise<void>>();
  private readonly options: StoreOptions;
  private readonly authors: TableAuthors;

  constructor(
    private readonly project: Project,
    private readonly row: Row.Import,
    private readonly input: ImportInput,
  ) {
    const { id: importId, userId } = row;
    this.authors = projectAuthors(project.id);
    this.options = { importId, userId, labels: input.options.labels, report: this.tally.problem };
  }

  async run(): Promise<ImportReport> {
    await markAsRead([this.row.id]);
    await this.join(await withTightHeap(() => this.read()));
    await this.supersede();
    return this.finish();
  }

  /** Stores the runs, reading each batch while the one before is written. */
  private async read(): Promise<AddressedEvent[]> {
    const addressed: AddressedEvent[] = [];
    let [batch, bytes]: [RunEvent[], number] = [[], 0];
    let writing = Promise.resolve();
    try {
      for await (const event of readInput(this.project.id, this.input, this.authors)) {
        if ('problem' in event) this.tally.problem(event.type, event.problem);
        else if ('to' in event) addressed.push(event);
        else if (event.type === 'file') {
          this.tally.file(event.format);
          await this.keepOriginal(event.original);
        } else {
          bytes += weight(event);
          if (batch.push(event) < BATCH.runs && bytes < BATCH.bytes) continue;
          // A file this large is copied while it is read. Its `file` event waits for the copy.
          this.keepOriginal(event.from.original).catch(() => undefined);
          await writing;
          const digests = batch.map(({ digest }) => digest);
          const touchesStoredRuns = await hasAnySteps(db(), this.project.id, digests);
          writing = this.store(batch);
          // A failure is thrown at the next `await writing`. Until then it must not count as unhandled.
          writing.catch(() => undefined);
          // This batch locks stored runs. Parsing meanwhile would keep their reviewers waiting longer.
          if (touchesStoredRuns) await writing;
          // A very large run is not held while the next is parsed.
          if (bytes > 2 * BATCH.bytes) await writing;
          [batch, bytes] = [[], 0];
        }
      }
    } finally {
      await Promise.allSettled(this.originals.values());
      await writing;
    }
    if (batch.length) await this.store(batch);
    return addressed;
  }

  private async store(batch: RunEvent[]): Promise<void> {
    const { runs } = await this.commit((tx, project) =>
      storeRuns(tx, project, batch, this.options),
    );
    batch.forEach((event, position) => {
      const { run, from } = event;
      const { key = 0, id = run.id, added = false } = runs[position] ?? {};
      this.tally.run(added, run.steps.length);
      this.index.add(runName({ ...run, id }, from.key));
      this.arrivals.push(arrivalOf(event, id));
      if (added) this.added.add(key);
    });
  }

  private async join(addressed: AddressedEvent[]): Promise<void> {
    const tables = json(this.authors.unsigned);
    await db().import.updateMany({ where: { id: this.row.id }, data: { tables } });
    const names = addressed.map((event) => event.to.name);
    for (const run of await runsNamed(db(), this.project.id, names)) this.index.add(runName(run));
    for (const some of this.batchesOf(joinToRuns(addressed, this.index, this.tally.problem))) {
      await this.commit((tx, project) => storeMatched(tx, project, some, this.options));
    }
  }

  private async supersede(): Promise<void> {
    const { row, input, arrivals, tally } = this;
    const given = { ...input, importId: row.id };
    const { found, asStored } = await findSuperseded(row.projectId, arrivals, given);
    await markAsRead(asStored);
    const items: SupersededItem[] = [];
    for (const some of this.batchesOf(found)) {
      items.push(...(await this.write((tx, project) => storeSuperseded(tx, project, row, some))));
    }
    if (items.length) tally.report.superseded = reportSuperseded(items);
  }

  private *batchesOf<T>(items: T[]): Generator<T[]> {
    for (let start = 0; start < items.length; start += BATCH.runs) {
      this.input.signal?.throwIfAborted();
      yield items.slice(start, start + BATCH.runs);
    }
  }

  /** One transaction of the import. */
  private write<T>(work: (tx: Db, project: Project) => Promise<T>): Promise<T> {
    return betweenChanges(this.project.id, async (tx) => {
      // A lead can change the policy while a long import runs.
      const done = await work(tx, await holdProject(tx, this.project));
      // The command line has no job to cancel, so an undo is how a lead stops it.
      if (await tx.import.count({ where: { id: this.row.id, undoneAt: { not: null } } })) {
        throw new Refusal('conflict', 'A lead undid this import while it was running.');
      }
      return done;
    });
  }

  private async commit<T extends Merged & { runs: { key: number }[] }>(
    work: (tx: Db, project: Project) => Promise<T>,
  ): Promise<T> {
    const result = await this.write(async (tx, project) => {
      const done = await work(tx, project);
      await exposeToViewers(
        tx,
        this.row,
        done.runs.map(({ key }) => key),
      );
      return done;
    });
    for (const { key } of result.runs) this.touched.add(key);
    this.filled.push(...result.filled);
    this.tally.report.labels += result.labels;
    this.tally.report.diagnoses += result.diagnoses;
    return result;
  }

  /** An upload is a blob already. A file on disk becomes one here. */
  private keepOriginal(entry: Entry): Promise<void> {
    const keep = async () => {
      if (!entry.location) return;
      const blob = await putBlob(await entry.open());
      const data = { importId: this.row.id, path: storableText(entry.path), ...blob };
      await db().importFile.createMany({ data, skipDuplicates: true });
    };
    const kept = this.originals.get(entry) ?? keep();
    this.originals.set(entry, kept);
    return kept;
  }

  private async finish(): Promise<ImportReport> {
    const { report } = this.tally;
    const { id, userId, projectId } = this.row;
    for (const { key, fields } of this.filled) {
      if (!this.added.has(key)) this.tally.fill(key, fields);
    }
    await transaction(async (tx) => {
      const outcomes = await tx.$queryRaw<{ outcome: Row.Run['outcome']; runs: number }[]>`
        SELECT outcome::text, count(*)::int AS runs FROM ${RUNS} r
        WHERE id = ANY(${[...this.added]}::int[]) GROUP BY outcome`;
      for (const { outcome, runs } of outcomes) report.outcomes[outcome] = runs;
      const runIds = [...new Set([...this.row.runIds, ...this.touched])];
      await tx.import.update({
        where: { id },
        data: { report: json(report), runIds },
        select: { id: true },
      });
      const { added, duplicates, labels, diagnoses, totals } = report;
      const detail = {
        import: id,
        added,
        duplicates,
        labels,
        diagnoses,
        rejected: totals.rejected,
      };
      await writeAudit(tx, { action: 'import.finish', projectId, userId, detail });
    });
    return report;
  }
}

/** Stores what the input holds, in batches of whole runs. It is safe to stop, and to run again. */
export function runImport(
  project: Project,
  row: Row.Import,
  input: ImportInput,
): Promise<ImportReport> {
  return new Importer(project, row, input).run();
}
