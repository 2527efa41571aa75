import type { ImportPreview } from '@/lib/core/api/imports';
import type { Run } from '@/lib/core/trace/run';
import type { Part, Step } from '@/lib/core/trace/step';
import { lackedFields } from '@/lib/core/imports/given-fields';
import { summariseStep } from '@/lib/core/trace/summary';
import type { AddressedEvent, RunEvent } from '@/lib/formats/pipeline/events';
import { identify } from '@/lib/formats/pipeline/identity';
import { problemAt } from '@/lib/formats/pipeline/problem';
import { missingFacts, RunSet } from '@/lib/formats/pipeline/run-set';
import { addedFactsProblem } from '@/lib/formats/run-size';
import { STEP_BASE_NEEDED, TABLE_SOURCE } from '@/lib/formats/table/rows';
import { db } from '../platform/db';
import { newDiagnoses } from './import-diagnoses';
import { emptyLabelState, loadLabelStates, planLabel, type LabelState } from './plan-labels';
import { projectAuthors, readInput, type ImportInput } from './read-input';
import { missingStepFacts } from './step-facts';
import {
  runsNamed,
  possibleTwins,
  stepMarks,
  type OutlineMark,
  type StoredRun,
} from './stored-run';
import { arrivalOf, findSuperseded, type Arrival } from './supersede/find-superseded';
import { previewSuperseded } from './supersede/store-superseded';
import { Tally } from './tally';

const SHOWN = { steps: 12, parts: 12, characters: 3000, imageBytes: 3e6 };

function cut(text: string): string {
  return text.length > SHOWN.characters
    ? `${text.slice(0, SHOWN.characters).toWellFormed()}…`
    : text;
}

function cutPart(part: Part): Part {
  if (part.type === 'image') return part;
  return part.type === 'tool_call'
    ? { ...part, arguments: cut(part.arguments) }
    : { ...part, text: cut(part.text) };
}

/** The opening of a run, small enough to keep with a preview. It has no label and no reference. */
export function sampleRun({ run, images }: RunEvent): ImportPreview['sample'] {
  const steps: Step[] = [];
  const urls: Record<string, string> = {};
  let room = SHOWN.imageBytes;
  for (const step of run.steps.slice(0, SHOWN.steps)) {
    const parts = step.parts.slice(0, SHOWN.parts).map(cutPart);
    const own = images.filter(({ digest }) =>
      parts.some((part) => part.type === 'image' && part.digest === digest),
    );
    room -= own.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (room < 0 && steps.length) break;
    steps.push({ ...step, parts });
    for (const { digest, mediaType, bytes } of room < 0 ? [] : own) {
      urls[digest] = `data:${mediaType};base64,${Buffer.from(bytes).toString('base64')}`;
    }
  }
  const { sourceId, task } = run;
  return { sourceId, task: cut(task), stepCount: run.steps.length, steps, images: urls };
}

const LISTED_LANDINGS = 500;

/** A step with its one-line summary for a body, so that a large input fits in memory. */
function outlineStep({ summary, sourceRef, actor, role }: OutlineMark, index: number): Step {
  return {
    number: index + 1,
    sourceRef,
    actor,
    role,
    error: false,
    parts: [{ type: 'text', text: summary }],
  };
}

/** For a new run, a preview needs to know only which of its long facts it has. */
function withShortFacts(run: Run): Run {
  const short = (text?: string) => text && structuredClone(cut(text));
  return {
    ...run,
    task: short(run.task) ?? '',
    reference: short(run.reference),
    finalAnswer: short(run.finalAnswer),
    tools: run.tools && [],
  };
}

class Previewer {
  private readonly tally = new Tally();
  private readonly set = new RunSet(this.tally.problem);
  private readonly stored = new Map<string, StoredRun>();
  private readonly landings: ImportPreview['landings'] = [];

  constructor(
    private readonly projectId: number | undefined,
    private readonly input: ImportInput,
  ) {}

  async run(): Promise<{ preview: ImportPreview; runIds: number[] }> {
    const { projectId, set, tally } = this;
    const addressed: AddressedEvent[] = [];
    const arrivals: Arrival[] = [];
    let sample: ImportPreview['sample'] = null;
    for await (const event of readInput(projectId, this.input, projectAuthors(projectId))) {
      if ('problem' in event) tally.problem(event.type, event.problem);
      else if ('to' in event) addressed.push(event);
      else if (event.type === 'file') tally.file(event.format);
      else {
        sample ??= sampleRun(event);
        if (projectId) await this.meetStored(projectId, event);
        // A summary can be a view into its step's text, and would keep all of that in memory.
        const steps = event.run.steps.map((step, index) =>
          outlineStep({ ...step, summary: structuredClone(summariseStep(step)) }, index),
        );
        const id = set.idOf(event);
        arrivals.push(arrivalOf(event, id));
        const run = this.stored.has(id) ? event.run : withShortFacts(event.run);
        tally.run(set.add({ ...event, run: { ...run, steps } }), steps.length);
      }
    }
    const names = addressed.map((event) => event.to.name);
    if (projectId) await this.adopt(await runsNamed(db(), projectId, names));
    set.join(addressed);
    await this.countLabels();
    await this.countDiagnoses();
    if (projectId) {
      const { found } = await findSuperseded(projectId, arrivals, this.input);
      const labelsOf = (id: string) => set.runs.get(id)?.labels ?? [];
      tally.report.superseded = await previewSuperseded(db(), found, labelsOf);
    }
    for (const run of set.runs.values()) {
      const before = this.stored.get(run.id);
      if (!before) tally.report.outcomes[run.outcome]++;
      else {
        // A run that only a label names is given no fields.
        const given = this.input.options.set;
        const gained = lackedFields(run.metadata, given).length === 0 ? given : undefined;
        const added = missingFacts(before, run, gained);
        const tooLarge = addedFactsProblem(before, added);
        if (tooLarge) tally.problem('rejected', { file: run.sourceId, message: tooLarge });
        else tally.fill(before.key, Object.keys(added));
      }
    }
    const needsStepBase = tally.report.rejected.some(({ message }) => message === STEP_BASE_NEEDED);
    return {
      preview: { ...tally.report, needsStepBase, landings: this.landings, sample },
      runIds: [...set.touched].flatMap((id) => this.stored.get(id)?.key ?? []),
    };
  }

  /** The set keeps only an outline of the steps, so what they would gain is counted here. */
  private async meetStored(projectId: number, { run, digest }: RunEvent): Promise<void> {
    const stored = await possibleTwins(db(), projectId, [{ run, digest }]);
    await this.adopt(stored);
    const found = identify(run, digest, stored);
    if (!('same' in found)) return;
    const missing = await missingStepFacts(db(), [{ runId: found.same.key, steps: run.steps }]);
    for (const { runId, name } of missing) this.tally.fill(runId, [name]);
  }

  private async adopt(given: StoredRun[]): Promise<void> {
    const runs = given.filter((run) => !this.stored.has(run.id));
    const marks = await stepMarks(
      db(),
      runs.map((run) => run.key),
    );
    for (const stored of runs) {
      this.stored.set(stored.id, stored);
      const steps = (marks.get(stored.key) ?? []).map(outlineStep);
      const run: Run = {
        task: '',
        outcome: 'unknown',
        ...stored,
        source: { name: '' },
        steps,
        labels: [],
      };
      this.set.adopt(run, stored.digest);
    }
  }

  private async countDiagnoses(): Promise<void> {
    const given = this.set.newLabels
      .filter(({ label }) => label.origin === 'model')
      .map(({ run, ...rest }) => ({ ...rest, run: this.stored.get(run.id) ?? run }));
    const added = await newDiagnoses(db(), given, { report: this.tally.problem });
    this.tally.report.diagnoses = added.length;
  }

  private async countLabels(): Promise<void> {
    const { newLabels } = this.set;
    const keys = newLabels.flatMap(({ run }) => this.stored.get(run.id)?.key ?? []);
    const known = await loadLabelStates(db(), keys);
    const states = new Map<string, LabelState>();
    for (const { run, label, from } of newLabels) {
      const state =
        states.get(run.id) ?? known.get(this.stored.get(run.id)?.key ?? 0) ?? emptyLabelState();
      states.set(run.id, state);
      const plan = planLabel(label, run.sourceId, state, this.input.options.labels);
      if (plan.note) this.tally.problem(plan.note.type, problemAt(from, plan.note.message, true));
      if (plan.store) this.tally.report.labels++;
      for (const number of label.source === TABLE_SOURCE ? label.steps : []) {
        const step = run.steps[number - 1];
        if (!step || this.landings.length === LISTED_LANDINGS) continue;
        this.landings.push({
          place: from.place ?? from.file,
          run: run.sourceId,
          runId: run.id,
          annotator: label.annotator ?? label.source,
          step: number,
          actor: step.actor,
          summary: summariseStep(step),
        });
      }
    }
  }
}

/** What an import would do, with nothing stored. `runIds` are the stored runs that it bears on. */
export function buildPreview(
  projectId: number | undefined,
  input: ImportInput,
): Promise<{ preview: ImportPreview; runIds: number[] }> {
  return new Previewer(projectId, input).run();
}
