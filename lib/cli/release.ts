import { InvalidArgumentError, Option, type Command } from 'commander';
import type { z } from 'zod';
import type { JobView } from '@/lib/core/api/jobs';
import { Refusal } from '@/lib/core/errors';
import { plural } from '@/lib/core/format';
import { publicationSchema } from '@/lib/core/release/publication';
import {
  describeScan,
  describeSecrets,
  redactionSchema,
  scanKindSchema,
  SECRET_KINDS,
  type ScanKind,
} from '@/lib/core/release/scan';
import { describeLeftOut, releaseNameSchema } from '@/lib/core/release/summary';
import { describeIssues } from '@/lib/core/validation';
import { OPERATOR } from '@/lib/server/platform/context';
import {
  cutRelease,
  getRelease,
  getReleaseScan,
  listReleases,
  previewRelease,
  startReleaseScan,
} from '@/lib/server/releases';
import { requireEmptyFolder, writeReleaseToFolder } from '@/lib/server/releases/cut-release';
import { runJobNow } from '@/lib/server/serve/jobs';
import { printResult, say } from './output';
import { withProject } from './project';

const REDACT = {
  secrets: SECRET_KINDS,
  emails: ['email'],
  all: scanKindSchema.options,
} satisfies Record<string, ScanKind[]>;

interface Options {
  project: string;
  name: string;
  out: string;
  notes?: string;
  url?: string;
  creator?: string;
  date?: string;
  seed?: number;
  validation?: number;
  test?: number;
  redact?: keyof typeof REDACT;
  mask?: string[];
  refuseSecrets?: boolean;
  json?: boolean;
}

function wholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number.');
  return Number(text);
}

function percentage(text: string): number {
  const share = wholeNumber(text);
  if (share > 100) throw new InvalidArgumentError('Give a percentage, from 0 to 100.');
  return share;
}

/** A flag's value as its schema reads it. A value that the schema refuses is wrong usage. */
function parseFlag<T>(schema: z.ZodType<T>, value: unknown): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  throw new InvalidArgumentError(
    describeIssues(parsed.error.issues.map((issue) => ({ ...issue, path: [] }))),
  );
}

const releaseName = (text: string) => parseFlag(releaseNameSchema, text);
const published = (field: keyof typeof publicationSchema.shape) => (text: string) =>
  parseFlag(publicationSchema.shape[field], text);
const textToMask = (text: string, earlier: string[] = []) =>
  parseFlag(redactionSchema.shape.texts, [...earlier, text]);

async function finish({ id }: JobView): Promise<void> {
  const job = await runJobNow(id, ({ done, total, message }) => {
    if (process.stderr.isTTY && total)
      process.stderr.write(`\r\x1b[K${message}: ${done} of ${total}`);
  });
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  if (job.status !== 'succeeded')
    throw new Refusal('invalid', job.error ?? 'The job was cancelled.');
}

/** A script may cut releases unattended, so this only warns unless it was told to refuse. */
function reportSecrets(secrets: string, { name, refuseSecrets }: Options): void {
  if (!secrets) return;
  const message = `Release ${name} would hold ${secrets} that no mask covers.`;
  if (refuseSecrets)
    throw new Refusal(
      'invalid',
      `${message} Nothing was released. Add --redact secrets to mask them.`,
    );
  say(
    `Warning: ${message} Cutting it all the same. Use --redact secrets to mask them, or --refuse-secrets to stop here.`,
  );
}

/**
 * Cuts the release. One that exists or is being cut is reused, unless flags ask for settings that
 * it may not have.
 */
async function ensureRelease(project: string, options: Options): Promise<void> {
  const { name, notes, url, creator, date, seed, validation, test, redact, mask } = options;
  const existing = (await listReleases(OPERATOR, { project })).items.find(
    (each) => each.name === name,
  );
  const choices = [notes, url, creator, date, seed, validation, test, redact, mask];
  if (choices.every((choice) => choice === undefined)) {
    if (existing?.withdrawnAt) return;
    if (existing?.summary) {
      return say(
        `Release ${name} was cut at ${existing.createdAt} and is written as it was. Use a new name for the project as it is now.`,
      );
    }
    if (existing?.job && ['queued', 'running'].includes(existing.job.status))
      return finish(existing.job);
  }
  const { splits: last, masks } = await previewRelease(OPERATOR, { project });
  const splits = {
    seed: seed ?? last.seed,
    validation: validation ?? last.validation,
    test: test ?? last.test,
  };
  const kinds: ScanKind[] = redact ? REDACT[redact] : [];
  const request = {
    project,
    notes,
    publication: { url, creator, date },
    redact: { kinds, texts: mask },
  };
  if (masks.length)
    say(`Carrying over ${plural(masks.length, 'mask')}, which "faultline masks" lists.`);
  if (!existing?.summary && !SECRET_KINDS.every((kind) => kinds.includes(kind))) {
    const { job } = await startReleaseScan(OPERATOR, request);
    await finish(job);
    const { unmasked } = await getReleaseScan(OPERATOR, { project, job: job.id });
    reportSecrets(describeSecrets(unmasked), options);
  }
  await finish((await cutRelease(OPERATOR, { ...request, name, splits })).job);
}

async function release(project: string, options: Options): Promise<void> {
  await ensureRelease(project, options);
  const { id, unredacted } = await getRelease(OPERATOR, { project, release: options.name });
  if (options.refuseSecrets && describeSecrets(unredacted)) {
    throw new Refusal(
      'invalid',
      `Release ${options.name} holds ${describeSecrets(unredacted)}, so it was not written. Cut another with --redact secrets.`,
    );
  }
  const { files, ...summary } = await writeReleaseToFolder(id, options.out);

  for (const warning of summary.warnings) say(`Warning: ${warning}`);
  const found = describeScan(unredacted);
  if (found)
    say(
      `Warning: the release seems to hold ${found}. See the scan on the Releases page, or cut another with --redact.`,
    );
  const { runs, labels, reviews, rulings } = summary.counts;
  const text = [
    `Wrote release ${summary.name} to ${options.out}: ${plural(runs, 'run')}, ${plural(labels, 'final label')}, ${plural(reviews, 'review')}, ${plural(rulings, 'ruling')}.`,
    describeLeftOut(summary.leftOut),
    `Digest ${summary.digest}`,
  ].join('\n');
  printResult(options, { ...summary, unredacted }, text);
}

export function register(program: Command): void {
  program
    .command('release')
    .description('Cut a release of a project and write it to a folder')
    .requiredOption('--project <name>', 'the project')
    .requiredOption('--name <version>', 'the name of the release, such as v1', releaseName)
    .requiredOption('--out <dir>', 'a new or empty folder')
    .option('--notes <text>', 'a paragraph for the datasheet')
    .option('--url <address>', 'the page where it will be published', published('url'))
    .option('--creator <name>', 'the team to credit (default: the project)', published('creator'))
    .option(
      '--date <day>',
      'of publication (default: that of its newest run or label)',
      published('date'),
    )
    .option('--seed <n>', "the splits' seed (default: as last time, or 0)", wholeNumber)
    .option('--validation <percent>', 'share of tasks (default: as last time, or 10)', percentage)
    .option('--test <percent>', 'share of tasks (default: as last time, or 20)', percentage)
    .addOption(
      new Option('--redact <what>', 'mask what the scan finds, from this release on').choices(
        Object.keys(REDACT),
      ),
    )
    .option('--mask <text>', 'mask this text, from this release on (repeatable)', textToMask)
    .option('--refuse-secrets', 'cut nothing if the release would hold a secret')
    .option('--json', 'print the result as JSON')
    .action(async (options: Options) => {
      await requireEmptyFolder(options.out);
      await withProject(options.project, (slug) => release(slug, options));
    });
}
