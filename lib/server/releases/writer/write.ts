import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { NO_REDACTION, type Redaction, type ScanHit } from '@/lib/core/release/scan';
import {
  describeLeftOut,
  easierRunsWarning,
  manifestSchema,
  RELEASE_FORMAT,
  RELEASE_FORMAT_VERSION,
  type Manifest,
  type ReleaseFile,
} from '@/lib/core/release/summary';
import { describeFile, FolderWriter, listFiles } from '@/lib/formats/release/folder';
import { dataDigest, MANIFEST_FILE, manifestDigest } from '@/lib/formats/release/manifest';
import { maskedValues, withRedaction, type Mask } from '../masking/masks';
import { createRedactor } from '../masking/redact';
import { resolveMasks, Scanner } from '../masking/scan';
import { withholdTrace } from '../masking/withhold';
import { croissant, datasetCardHeader, LICENCE_FILE, needsLicenceFile } from './catalogue';
import { datasheet, licenceFile } from './datasheet';
import { mayReshare, type Exporter, type ReleaseFacts, type ReleaseInput } from './input';
import { byTraceId, layoutExporter, trailLayout, whoAndWhenLayout } from './layouts';
import { replayLine } from '@/lib/formats/release/replay-line';
import { imagesExporter, jsonLinesExporter } from './runs-and-labels';
import { csvExporter, parquetExporter } from './tables';
import { Tally } from './tally';
import { trainingExporter } from './training';

interface WrittenRelease {
  manifest: Manifest;
  /** What the scan still finds after redaction. For the lead; the release does not point at it. */
  unredacted: ScanHit[];
  /** Everything that was masked, for the next release to mask too. */
  masks: Mask[];
}

function warningsFor(
  { leftOut }: ReleaseFacts,
  { counts }: Tally,
  missingImages: number,
): string[] {
  return [
    leftOut.awaitingAdjudication > 0 && easierRunsWarning(leftOut.awaitingAdjudication),
    counts.withheld > 0 &&
      `The traces of ${plural(counts.withheld, 'run')} are withheld, as their source may not be reshared.`,
    counts.bases.consensus &&
      `The reviewers themselves settled ${plural(counts.bases.consensus, 'dispute')} by consensus, with no third person.`,
    counts.bases.unconfirmed &&
      `On ${plural(counts.bases.unconfirmed, 'run')} one of the reviewers ruled alone, with nobody to confirm it.`,
    counts.origins.labels.synthetic &&
      `This release holds ${plural(counts.origins.labels.synthetic, 'synthetic final label')}, made for demonstration.`,
    missingImages > 0 && `The store lacks ${plural(missingImages, 'image')} that steps refer to.`,
  ].filter((warning) => typeof warning === 'string');
}

async function describeFiles(folder: FolderWriter, known: ReleaseFile[]): Promise<ReleaseFile[]> {
  await folder.flush();
  const byPath = new Map(known.map((file) => [file.path, file]));
  const files: ReleaseFile[] = [];
  for (const path of await listFiles(folder.root)) {
    files.push(byPath.get(path) ?? (await describeFile(folder.root, path)));
  }
  return files;
}

/** Adds the documents that describe the data files, and the manifest over them all. */
async function writeDocuments(
  folder: FolderWriter,
  facts: ReleaseFacts,
  tally: Tally,
  warnings: string[],
): Promise<Manifest> {
  const data = await describeFiles(folder, []);
  const sources = tally.sources();
  await folder.text('README.md', datasetCardHeader(facts, tally));
  await folder.text('README.md', datasheet(facts, tally, warnings));
  if (needsLicenceFile(sources)) await folder.text(LICENCE_FILE, licenceFile(tally));
  await folder.json('croissant.json', croissant(facts, sources, data));
  await folder.json('taxonomies.json', { formatVersion: 1, taxonomies: facts.taxonomies });
  if (facts.guideline) await folder.text('guideline.md', facts.guideline.text);

  const manifest = manifestSchema.parse({
    ...facts,
    format: RELEASE_FORMAT,
    formatVersion: RELEASE_FORMAT_VERSION,
    digest: '',
    dataDigest: dataDigest(data),
    guidelineVersion: facts.guideline?.version,
    counts: tally.counts,
    stepAgreement: facts.agreement.step,
    sources,
    warnings,
    files: await describeFiles(folder, data),
  });
  manifest.digest = manifestDigest(manifest);
  await folder.json(MANIFEST_FILE, manifest);
  await folder.flush();
  return manifest;
}

/**
 * Writes a release into an empty folder, holding one run in memory at a time. No file depends on
 * the time or the machine, so the same input gives the same bytes.
 */
export async function writeRelease(
  root: string,
  input: ReleaseInput,
  redaction: Redaction = NO_REDACTION,
): Promise<WrittenRelease> {
  const masks = await resolveMasks(input, withRedaction(input.masks ?? [], redaction));
  const redactor = createRedactor(maskedValues(masks));
  const facts = redactor.facts(input.facts);
  const folder = new FolderWriter(root);
  const tally = new Tally(facts);
  const remaining = new Scanner(input.people);
  remaining.addFacts(facts);

  const images = imagesExporter(folder, input.image);
  const exporters: Exporter[] = [images, parquetExporter(folder), trainingExporter(folder)];
  try {
    exporters.push(await jsonLinesExporter(folder), await csvExporter(folder));
    exporters.push(await layoutExporter(folder, 'who-and-when', whoAndWhenLayout));
    const traceIds = byTraceId(input.labelledSourceIds);
    exporters.push(await layoutExporter(folder, 'trail', trailLayout(facts.taxonomies), traceIds));
    for await (const original of input.entries()) {
      const redacted = redactor.entry(original);
      const entry = mayReshare(original.run.source) ? redacted : withholdTrace(redacted);
      const stepRefs = redacted.run.steps.map((step) => step.sourceRef);
      tally.add(entry);
      remaining.add(entry);
      for (const exporter of exporters) await exporter.add(entry, stepRefs);

      const replay = replayLine(original, entry);
      if (replay) await folder.line('exports/replay.jsonl', replay);
    }
  } catch (error) {
    await Promise.allSettled(exporters.map((exporter) => exporter.close?.()));
    throw error;
  }
  await Promise.all(exporters.map((exporter) => exporter.close?.()));
  if (tally.counts.runs === 0) {
    const why = 'There is nothing to release: no run has a final label or succeeded.';
    throw new Refusal('invalid', `${why} ${describeLeftOut(facts.leftOut)}`);
  }

  tally.counts.images = images.written.size;
  const warnings = warningsFor(facts, tally, images.missing.size);
  const manifest = await writeDocuments(folder, facts, tally, warnings);
  return { manifest, unredacted: remaining.hits(), masks };
}
