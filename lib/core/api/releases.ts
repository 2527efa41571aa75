import { z } from 'zod';
import { comparisonSchema } from '../release/comparison';
import { publicationSchema } from '../release/publication';
import { maskViewSchema, NO_REDACTION, redactionSchema, scanReportSchema } from '../release/scan';
import { splitSettingsSchema } from '../release/splits';
import {
  leftOutSchema,
  releaseFileSchema,
  releaseNameSchema,
  releaseSummarySchema,
} from '../release/summary';
import { contract, done, downloadSchema, inProject, unblindField } from './contract';
import { jobSchema } from './jobs';

/** A release's name or its id. */
const release = z.string().max(100);
const onRelease = inProject.extend({ release });

const releaseSchema = z.object({
  id: z.string(),
  name: z.string(),
  createdAt: z.string(),
  /** Null until the release is whole. */
  summary: releaseSummarySchema.nullable(),
  job: jobSchema.nullable(),
  /** Once it is set, the release's files are neither served nor evaluated. */
  withdrawnAt: z.string().nullable(),
  withdrawalReason: z.string().nullable(),
});
export type ReleaseView = z.infer<typeof releaseSchema>;

/** Whether it can be downloaded, compared and evaluated. */
export function isAvailable({ summary, withdrawnAt }: ReleaseView): boolean {
  return summary !== null && withdrawnAt === null;
}

const contents = {
  notes: z.string().max(5000).optional(),
  publication: publicationSchema.optional(),
  /** Added to the project's masks, which every later release carries too. */
  redact: redactionSchema.default(NO_REDACTION),
};

export const previewRelease = contract({
  id: 'release.preview',
  route: 'GET /projects/{project}/release-preview',
  summary: 'What a release cut now would hold and leave out',
  permission: 'manage',
  input: inProject,
  output: z.object({
    labelled: z.number(),
    successful: z.number(),
    withheld: z.number(),
    leftOut: leftOutSchema,
    splits: splitSettingsSchema,
    masks: z.array(maskViewSchema),
  }),
});

export const startReleaseScan = contract({
  id: 'release.scan',
  route: 'POST /projects/{project}/release-scans',
  summary: 'Start a job that looks for secrets and e-mail addresses in what a release would hold',
  permission: 'manage',
  input: inProject.extend(contents),
  output: z.object({ job: jobSchema }),
});

export const getReleaseScan = contract({
  id: 'release.getScan',
  route: 'GET /projects/{project}/release-scans/{job}',
  summary: 'What a finished scan found',
  permission: 'manage',
  input: inProject.extend({ job: z.string().max(100) }),
  output: scanReportSchema,
});

export const cutRelease = contract({
  id: 'release.cut',
  route: 'POST /projects/{project}/releases',
  summary:
    'Start a job that cuts a release. It has the masks, and by default the splits, of the last',
  permission: 'manage',
  input: inProject.extend({
    name: releaseNameSchema,
    splits: splitSettingsSchema.optional(),
    ...contents,
  }),
  output: z.object({ id: z.string(), name: z.string(), job: jobSchema }),
});

export const listReleases = contract({
  id: 'release.list',
  route: 'GET /projects/{project}/releases',
  summary: 'The releases, newest first',
  permission: 'manage',
  input: inProject,
  output: z.object({ items: z.array(releaseSchema) }),
});

export const getRelease = contract({
  id: 'release.get',
  route: 'GET /projects/{project}/releases/{release}',
  summary: 'A release, by name or id, with its files other than images',
  permission: 'manage',
  input: onRelease,
  output: releaseSchema.extend({
    files: z.array(releaseFileSchema),
    bytes: z.number(),
    /** Distinct values of each kind that the scan found and that were not redacted. */
    unredacted: scanReportSchema.shape.totals,
  }),
});

export const withdrawRelease = contract({
  id: 'release.withdraw',
  route: 'POST /projects/{project}/releases/{release}/withdraw',
  summary: 'Stop serving and evaluating a release, for good',
  permission: 'manage',
  input: onRelease.extend({ reason: z.string().trim().max(1000).optional() }),
  output: done,
  whenArchived: true,
});

export const removeMask = contract({
  id: 'mask.remove',
  route: 'DELETE /projects/{project}/masks/{mask}',
  summary: 'Leave a mask that the release preview lists off later releases',
  permission: 'manage',
  input: inProject.extend({ mask: z.coerce.number<number>().int().min(1).max(2_000_000_000) }),
  output: done,
});

export const unblindRelease = contract({
  id: 'release.unblind',
  route: 'POST /projects/{project}/releases/{release}/unblind',
  summary: 'Record that the caller opens a release, ahead of a download',
  permission: 'manage',
  input: onRelease.extend(unblindField),
  output: done,
  whenArchived: true,
});

export const downloadRelease = contract({
  id: 'release.download',
  route: 'GET /projects/{project}/releases/{release}/download',
  summary: 'A release as one zip archive, or the one file that `path` names',
  permission: 'manage',
  input: onRelease.extend({ path: z.string().max(300).optional(), ...unblindField }),
  output: downloadSchema,
});

export const compareReleases = contract({
  id: 'release.compare',
  route: 'POST /projects/{project}/release-comparisons',
  summary: 'What changed from one release to another',
  permission: 'manage',
  input: inProject.extend({ from: release, to: release, ...unblindField }),
  output: comparisonSchema,
  whenArchived: true,
});
