import { errorMessage } from '@/lib/core/errors';
import { sameData } from '@/lib/core/json';
import type { Label } from '@/lib/core/labels/label';
import type { Run } from '@/lib/core/trace/run';
import type { RunFacts } from '../format';
import type { AddressedEvent, Origin, RunEvent } from './events';
import { missingFacts, outcomeConflict } from './fill-facts';
import { identify, labelKey } from './identity';
import { joinToRuns, RunIndex, runName } from './match-run';
import { placeLabel } from './place-label';
import { problemAt, secondLabelMessage, type Problem } from './problem';

/** Runs in memory, with duplicates merged and separate labels and outcomes joined. */
export class RunSet {
  readonly runs = new Map<string, Run>();
  /** Each label that was new to its run. */
  readonly newLabels: { run: Run; label: Label; from: Origin }[] = [];
  /** The ids of the runs that the input holds or names. */
  readonly touched = new Set<string>();
  private readonly byDigest = new Map<string, Run[]>();
  private readonly index = new RunIndex();

  constructor(private readonly report: (type: 'warning' | 'rejected', problem: Problem) => void) {}

  /** Takes in a run that is stored elsewhere, so that the input can be merged with it. */
  adopt(run: Run, digest: string): void {
    if (this.runs.has(run.id)) return;
    this.keep(run, digest);
    this.index.add(runName(run));
  }

  /** Returns whether the run is new. */
  add({ run: given, digest, from }: RunEvent): boolean {
    const found = identify(given, digest, this.byDigest.get(digest) ?? []);
    const run = 'same' in found ? found.same : { ...given, id: found.id, labels: [] };
    if ('id' in found) this.keep(run, digest);
    this.merge(run, given, given.labels, from);
    this.index.add(runName({ ...given, id: run.id }, from.key));
    return 'id' in found;
  }

  join(events: AddressedEvent[]): void {
    for (const { event, id } of joinToRuns(events, this.index, this.report)) {
      const run = this.runs.get(id);
      if (!run) continue;
      const { from } = event;
      const warn = (message: string) => this.report('warning', problemAt(from, message, true));
      try {
        if (event.type === 'outcome') this.merge(run, event.facts, [], from);
        else this.merge(run, {}, [placeLabel(event.label, run, warn)], from);
      } catch (error) {
        this.touched.add(id);
        this.report('rejected', problemAt(from, errorMessage(error), true));
      }
    }
  }

  private keep(run: Run, digest: string): void {
    this.runs.set(run.id, run);
    this.byDigest.set(digest, [...(this.byDigest.get(digest) ?? []), run]);
  }

  private merge(run: Run, facts: RunFacts, labels: Label[], from: Origin): void {
    this.touched.add(run.id);
    const conflict = outcomeConflict(run, facts);
    if (conflict) this.report('warning', problemAt(from, conflict));
    Object.assign(run, missingFacts(run, facts));
    for (const label of labels) {
      const earlier = run.labels.find((other) => labelKey(other) === labelKey(label));
      if (!earlier) {
        run.labels.push(label);
        this.newLabels.push({ run, label, from });
      } else if (!sameData(earlier, label)) {
        this.report('rejected', problemAt(from, secondLabelMessage(label, run.sourceId), true));
      }
    }
  }
}
