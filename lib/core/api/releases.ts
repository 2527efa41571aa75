import { z } from 'zod';
import { comparisonSchema } from '../release/comparison';
import { NO_REDACTION, redactionSchema, scanReportSchema } from '../release/scan';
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
});
export type ReleaseView = z.infer<typeof releaseSchema>;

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
  }),
});

export const startReleaseScan = contract({
  id: 'release.scan',
  route: 'POST /projects/{project}/release-scans',
  summary: 'Start a job that looks for secrets and e-mail addresses in what a release would hold',
  permission: 'manage',
  input: inProject,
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
  summary: 'Start a job that cuts a release. `splits` defaults to those of the last release',
  permission: 'manage',
  input: inProject.extend({
    name: releaseNameSchema,
    notes: z.string().max(5000).optional(),
    splits: splitSettingsSchema.optional(),
    redact: redactionSchema.default(NO_REDACTION),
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
