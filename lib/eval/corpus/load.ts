import { getHeapStatistics } from 'node:v8';
import { Refusal } from '@/lib/core/errors';
import type { Report } from '@/lib/core/evaluation/report';
import { formatBytes, plural } from '@/lib/core/format';
import type { Label } from '@/lib/core/labels/label';
import type { Taxonomy } from '@/lib/core/labels/taxonomy';
import { RELEASE_FORMAT, type StepAgreement } from '@/lib/core/release/summary';
import { allPairs } from '@/lib/core/stats/pairs';
import { loadRuns, type Loaded, type ReadOptions } from '@/lib/formats';
import { projectAgreement } from '@/lib/formats/release/agreement';
import {
  labelLineSchema,
  reviewLineSchema,
  runLineSchema,
  type Basis,
} from '@/lib/formats/release/lines';
import { MANIFEST_FILE } from '@/lib/formats/release/manifest';
import {
  openReleaseFiles,
  readManifestBytes,
  readReleaseLines,
  releaseTaxonomies,
  withReleaseFiles,
  type OpenRelease,
  type ReleaseFiles,
} from '@/lib/formats/release/read';
import { verifyFiles } from '@/lib/formats/release/verify';
import type { CorpusRun } from './cases';

export type Corpus = {
  runs: CorpusRun[];
  release: Report['release'];
  taxonomies?: Taxonomy[];
  warnings?: string[];
  /** People's agreement over all pairs, when the runs lack some of those pairs. */
  projectAgreement?: StepAgreement;
};

/** A run that is in dispute, or back in review, is left out of a release with its reviews. */
async function agreementIfPairsLeftOut(
  release: OpenRelease,
  reviews: Label[][],
): Promise<StepAgreement | undefined> {
  const project = await projectAgreement(release);
  const held = reviews.flatMap((ofRun) =>
    allPairs(ofRun.filter(({ verdict, assisted }) => verdict === 'decisive' && !assisted)),
  );
  const disputes = release.manifest.leftOut.awaitingAdjudication;
  return disputes > 0 || project.exact.n > held.length ? project : undefined;
}

/** Text that fills more of the heap than this leaves no room for the work on it. */
const MOST_OF_HEAP = 0.75;

/** Methods learn from all the runs together, so an evaluation holds them all in memory. */
function refuseIfTooLarge({ manifest }: OpenRelease): void {
  const bytes = manifest.files.find(({ path }) => path === 'runs.jsonl')?.bytes ?? 0;
  const limit = getHeapStatistics().heap_size_limit * MOST_OF_HEAP;
  if (bytes <= limit) return;
  const megabytes = Math.ceil((bytes * 3) / 1e9) * 1000;
  throw new Refusal(
    'too_large',
    `The runs of release ${manifest.name} come to ${formatBytes(bytes)}, and this process can evaluate ${formatBytes(limit)}. Run \`faultline eval\` on it with NODE_OPTIONS=--max-old-space-size=${megabytes}.`,
  );
}

/** Without `withText`, steps have no parts. That is enough to plan an evaluation. */
export async function releaseCorpus(
  release: OpenRelease,
  { withText = true } = {},
): Promise<Corpus> {
  if (withText) refuseIfTooLarge(release);
  const reviews = new Map<string, Label[]>();
  for await (const line of readReleaseLines(release, 'reviews.jsonl', reviewLineSchema)) {
    // Reviews asked for in a dispute or as a control are left out, since they would bias the
    // agreement between annotators.
    if (!line.purpose) reviews.set(line.run, [...(reviews.get(line.run) ?? []), line]);
  }
  const bases = new Map<string, Basis>();
  for await (const { run, basis } of readReleaseLines(release, 'labels.jsonl', labelLineSchema)) {
    bases.set(run, basis);
  }
  const runs: CorpusRun[] = [];
  for await (const run of readReleaseLines(release, 'runs.jsonl', runLineSchema)) {
    if (!withText) for (const step of run.steps) step.parts = [];
    runs.push({
      ...run,
      released: { reviews: reviews.get(run.id) ?? [], basis: bases.get(run.id) },
    });
  }
  const ids = new Set(runs.map((run) => run.id));
  const withheld = [...reviews.keys()].filter((id) => !ids.has(id)).length;
  const taxonomies = await releaseTaxonomies(release);
  const { name, digest, leftOut } = release.manifest;
  const warnings = [
    withheld > 0 &&
      `The release withholds the traces of ${plural(withheld, 'labelled run')}, which cannot be scored.`,
    leftOut.awaitingAdjudication > 0 &&
      `The release leaves out ${plural(leftOut.awaitingAdjudication, 'disputed run')}, so it holds the easier runs.`,
  ].filter((warning) => warning !== false);
  const ofProject = await agreementIfPairsLeftOut(release, [...reviews.values()]);
  return { runs, release: { name, digest }, taxonomies, warnings, projectAgreement: ofProject };
}

async function isRelease(place: string): Promise<boolean> {
  const manifest = await withReleaseFiles(place, readManifestBytes).catch(() => '');
  return manifest.includes(JSON.stringify(RELEASE_FORMAT));
}

/** A report quotes the release's digest, so the files behind it have to be the release's own. */
async function intactRelease(files: ReleaseFiles): Promise<OpenRelease> {
  const { manifest, problems } = await verifyFiles(files);
  const read = [MANIFEST_FILE, 'runs.jsonl', 'labels.jsonl', 'reviews.jsonl', 'taxonomies.json'];
  const changed = problems.find((problem) => read.includes(problem.path));
  if (!changed) return openReleaseFiles(files);
  throw new Refusal(
    'invalid',
    `${changed.path} of release ${manifest.name} is ${changed.problem}. ` +
      'To score edited data, give the path of runs.jsonl itself.',
  );
}

/** One release, as a folder or a zip archive, or any files that can be imported. */
export async function loadCorpus(
  paths: string[],
  options: ReadOptions = {},
): Promise<{ corpus: Corpus; problems: Omit<Loaded, 'runs'> }> {
  const [only] = paths;
  if (only && paths.length === 1 && (await isRelease(only))) {
    const corpus = await withReleaseFiles(only, async (files) =>
      releaseCorpus(await intactRelease(files)),
    );
    return { corpus, problems: { rejected: [], warnings: [], skipped: [] } };
  }
  const { runs, ...problems } = await loadRuns(paths, options);
  return { corpus: { runs, release: null }, problems };
}
