import { z } from 'zod';
import { breakdownRowSchema } from '../agreement/breakdown';
import { cohortSchema } from '../agreement/cohorts';
import { dimensionSchema } from '../agreement/dimensions';
import { confusionSchema, stepPlotsSchema } from '../agreement/plots';
import { coverageSchema, reportSchema } from '../agreement/report';
import { reviewerRowSchema } from '../agreement/reviewers';
import { selectionSchema } from '../agreement/selection';
import { summarySchema } from '../agreement/summary';
import { keySchema } from '../run-table/keys';
import { contract, inProject, pageFields, pageOf, runStateSchema } from './contract';

const agreementSchema = reportSchema.extend(coverageSchema.shape);
export type Agreement = z.infer<typeof agreementSchema>;

const scopeSchema = coverageSchema.extend({
  cohort: cohortSchema,
  /** The cohorts that hold pairs. */
  cohorts: z.array(z.object({ id: cohortSchema, pairs: z.number() })),
  /** Whether the caller may see who the reviewers are. */
  named: z.boolean(),
});
export type Scope = z.infer<typeof scopeSchema>;

/** Without a cohort, the first that holds pairs: pairs of people, where there are any. */
const inCohort = inProject.extend({ cohort: cohortSchema.optional() });
const scoped = z.object({ scope: scopeSchema });

const groupsSchema = z.array(breakdownRowSchema);

export const getAgreement = contract({
  id: 'agreement.get',
  route: 'GET /projects/{project}/agreement',
  summary: 'Agreement between blind reviews, with each other cohort of pairs apart',
  permission: 'readLabels',
  input: inProject.extend({
    /** Fields or metadata keys, each of which gets an entry in `byField`. */
    by: z.array(keySchema).max(10).default([]),
  }),
  output: agreementSchema.extend({
    byBenchmark: groupsSchema,
    byModel: groupsSchema,
    byField: z.array(z.object({ field: z.string(), groups: groupsSchema })),
  }),
});

export const getAgreementOverview = contract({
  id: 'agreement.overview',
  route: 'GET /projects/{project}/agreement/overview',
  summary: "One cohort's figures, A's step against B's, and agreement against tolerance",
  permission: 'readLabels',
  input: inCohort,
  output: scoped.extend({ summary: summarySchema, plots: stepPlotsSchema }),
});

export const getAgreementBreakdown = contract({
  id: 'agreement.breakdown',
  route: 'GET /projects/{project}/agreement/breakdown',
  summary:
    'Agreement by length, benchmark, model, class, batch, guideline version, time, a `field` or, for a lead, pair',
  permission: 'readLabels',
  input: inCohort.extend({ by: dimensionSchema.default('length'), field: keySchema.optional() }),
  output: scoped.extend({ by: dimensionSchema, rows: groupsSchema }),
});

export const getClassConfusion = contract({
  id: 'agreement.classes',
  route: 'GET /projects/{project}/agreement/classes',
  summary: "A's failure class against B's",
  permission: 'readLabels',
  input: inCohort,
  output: scoped.extend({ confusion: confusionSchema }),
});

export const getReviewerAgreement = contract({
  id: 'agreement.reviewers',
  route: 'GET /projects/{project}/agreement/reviewers',
  summary: "Who marks earlier or later, and each reviewer's agreement with final labels",
  permission: 'manage',
  input: inCohort,
  output: scoped.extend({ rows: z.array(reviewerRowSchema) }),
});

const sideSchema = z.object({ reviewer: z.string().nullable(), answer: z.string() });

export const listAgreementPairs = contract({
  id: 'agreement.pairs',
  route: 'GET /projects/{project}/agreement/pairs',
  summary: 'The pairs of reviews behind a figure, disagreements first',
  permission: 'readLabels',
  input: inProject.extend({ ...selectionSchema.shape, ...pageFields }),
  output: pageOf(
    z.object({
      run: z.string(),
      sourceId: z.string(),
      runName: z.string(),
      task: z.string(),
      stepCount: z.number(),
      state: runStateSchema,
      a: sideSchema,
      b: sideSchema,
      agrees: z.boolean(),
    }),
  ).extend({ description: z.string(), total: z.number(), agreeing: z.number() }),
});
