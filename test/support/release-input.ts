import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { agreementReport } from '@/lib/core/agreement/report';
import type { Label } from '@/lib/core/labels/label';
import type { Redaction } from '@/lib/core/release/scan';
import { DEFAULT_SPLITS } from '@/lib/core/release/splits';
import type { Step } from '@/lib/core/trace/step';
import { listFiles } from '@/lib/formats/release/folder';
import type { ReleaseEntry, ReleaseFacts, ReleaseInput } from '@/lib/server/releases/writer/input';
import { writeRelease } from '@/lib/server/releases/writer/write';

export function refundSteps(request = 'Refund order 17.'): Step[] {
  const base = { error: false, actor: 'agent', role: 'agent' as const };
  return [
    {
      ...base,
      number: 1,
      sourceRef: 'a',
      actor: 'user',
      role: 'user',
      parts: [{ type: 'text', text: request }],
    },
    {
      ...base,
      number: 2,
      sourceRef: 'b',
      parts: [
        { type: 'tool_call', name: 'refund', callId: 'c1', arguments: '{"order":71}' },
        { type: 'tool_result', callId: 'c1', text: 'Refunded order 71.' },
      ],
    },
    { ...base, number: 3, sourceRef: 'c', parts: [{ type: 'text', text: 'All done.' }] },
  ];
}

/** A failed run with one review, whose decisive step 2 has a correction. */
export function releaseEntry(
  name: string,
  { run = {}, label = {} }: { run?: Partial<ReleaseEntry['run']>; label?: Partial<Label> } = {},
): ReleaseEntry {
  const answer: Label = {
    origin: 'person',
    source: 'Shop',
    verdict: 'decisive',
    steps: [2],
    failureClass: 'planning',
    shouldHave: 'Refund the order that was named.',
    findings: [],
    correction: { step: 2, part: 0, text: '{"order":17}' },
    ...label,
  };
  return {
    run: {
      id: Buffer.from(name).toString('hex').padStart(32, '0'),
      sourceId: name,
      task: `Task ${name}`,
      outcome: 'failed',
      source: { name: 'shop-bench', licence: 'MIT' },
      steps: refundSteps(),
      ...run,
    },
    placement: { taskId: `task-${name}`, split: 'train', slice: 25 },
    final: { ...answer, basis: 'single' },
    reviews: [{ ...answer, annotator: 'annotator-1', assisted: answer.assisted ?? false }],
    rulings: [],
  };
}

export function releaseInput(
  entries: ReleaseEntry[],
  facts: Partial<ReleaseFacts> = {},
): ReleaseInput {
  return {
    facts: {
      project: 'Shop',
      name: 'v1',
      lastChanged: '2026-03-04',
      splits: DEFAULT_SPLITS,
      leftOut: { awaitingReview: 0, awaitingAdjudication: 0, notQueued: 0, excluded: 0 },
      exclusions: [],
      sources: [],
      batches: [],
      policy: {},
      taxonomies: [],
      agreement: agreementReport([], []),
      ...facts,
    },
    async *entries() {
      yield* entries;
    },
    labelledSourceIds: entries.flatMap(({ run, final }) => (final ? run.sourceId : [])),
    image: async () => null,
  };
}

export async function scratchFolder(): Promise<string> {
  const folder = await mkdtemp(path.join(tmpdir(), 'faultline-release-'));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

export function releaseFiles(folder: string) {
  const text = (file: string) => readFile(path.join(folder, file), 'utf8');
  return {
    folder,
    text,
    lines: async (file: string) =>
      (await text(file)).split('\n').flatMap((line) => (line ? [JSON.parse(line)] : [])),
    /** The files in which a text occurs. */
    async holding(needle: string) {
      const files = await listFiles(folder);
      const texts = await Promise.all(files.map(text));
      return files.filter((_, index) => texts[index]!.includes(needle));
    },
  };
}

export async function writtenRelease(input: ReleaseInput, redaction?: Redaction) {
  const folder = await scratchFolder();
  return { ...(await writeRelease(folder, input, redaction)), ...releaseFiles(folder) };
}
