import { z } from 'zod';
import { ABLATION_KINDS, reportSchema } from '../evaluation/report';
import { labelSchema } from '../labels/label';
import { SPLITS } from '../release/splits';
import { statisticSchema } from '../stats/statistic';
import { contract, done, downloadSchema, inProject, pageFields, pageOf } from './contract';
import { jobSchema } from './jobs';

const method = z.string().max(100);
const onEvaluation = inProject.extend({ evaluation: z.string().max(100) });

export const MOST_SEEDS = 20;

export const evaluationOptionsSchema = z.object({
  methods: z.array(method).min(1, 'Choose at least one method').max(50),
  seed: z.number().int().min(0).max(2_000_000_000).default(0),
  split: z.enum([...SPLITS, 'all']).default('all'),
  ablations: z.array(z.enum(ABLATION_KINDS)).max(ABLATION_KINDS.length).default([]),
  /** Each ablation is repeated under this many seeds. */
  seeds: z.number().int().min(1).max(MOST_SEEDS).optional(),
  /** The method or predictions that every other is tested against. */
  baseline: z.string().min(1).max(200).optional(),
  /** Fields or metadata keys to break accuracy down by. */
  by: z.array(z.string().max(300)).max(20).optional(),
  folds: z.number().int().min(2).max(100).optional(),
  /** What the trained methods read. */
  encodings: z
    .array(z.enum(['structure', 'text']))
    .min(1)
    .max(2)
    .optional(),
  derive: z.boolean().optional(),
  shuffleLabels: z.boolean().optional(),
  withGrading: z.boolean().optional(),
  withReference: z.boolean().default(false),
  /** Also replay runs to the methods that need a model. */
  modelLeadTime: z.boolean().default(false),
  /** Replay no run to any method. */
  noLeadTime: z.boolean().optional(),
  /** The operator's own cap still holds when it is lower. */
  budgetTokens: z.number().int().min(1).optional(),
});
export type EvaluationOptions = z.infer<typeof evaluationOptionsSchema>;

const requestSchema = inProject.extend({
  release: z.string().max(100),
  ...evaluationOptionsSchema.shape,
});

const evaluationSchema = z.object({
  id: z.string(),
  release: z.string(),
  createdAt: z.string(),
  options: evaluationOptionsSchema,
  job: jobSchema.nullable(),
  finished: z.boolean(),
  /** Its figures would reveal labels that the caller may not see yet. */
  blind: z.boolean(),
});
export type EvaluationView = z.infer<typeof evaluationSchema>;

/** Another method's answers, as the text of a JSON Lines or CSV file. */
export const predictionsFileSchema = z.object({
  name: z.string().trim().min(1).max(100),
  text: z.string().max(10_000_000),
  /** The number of a run's first step in the file; 1 unless given. */
  stepBase: z.literal([0, 1]).optional(),
});
export type PredictionsFile = z.infer<typeof predictionsFileSchema>;

/** The form's control for `stepBase`, which messages name. */
export const COUNT_FROM_ZERO = 'Steps count from 0';

export const listEvaluationMethods = contract({
  id: 'evaluation.methods',
  route: 'GET /projects/{project}/evaluation-methods',
  summary: 'The methods that can be scored, and the model that the operator has set',
  permission: 'manage',
  input: inProject,
  output: z.object({
    model: z.string().nullable(),
    items: z.array(
      z.object({
        name: method,
        description: z.string(),
        needsModel: z.boolean(),
        /** Chosen when the form opens. */
        byDefault: z.boolean(),
        /** The model that it would ask, when one is set. */
        model: z.string().optional(),
        /** Why a project's judge cannot be used now. */
        problem: z.string().optional(),
      }),
    ),
  }),
});

export const listEvaluationFields = contract({
  id: 'evaluation.fields',
  route: 'GET /projects/{project}/evaluation-fields',
  summary: "The fields and metadata keys that split a release's runs into a few groups",
  permission: 'manage',
  input: requestSchema.pick({ project: true, release: true }),
  output: z.object({ fields: z.array(z.string()) }),
});

export const estimateEvaluation = contract({
  id: 'evaluation.estimate',
  route: 'GET /projects/{project}/evaluation-estimate',
  summary: 'About how many prompt tokens an evaluation would send to the model',
  permission: 'manage',
  input: requestSchema,
  output: z.object({ promptTokens: z.number() }),
});

export const startEvaluation = contract({
  id: 'evaluation.start',
  route: 'POST /projects/{project}/evaluations',
  summary: 'Start a job that scores methods on a release',
  permission: 'manage',
  input: requestSchema.extend({
    predictions: predictionsFileSchema.optional(),
    predictionFiles: z.array(predictionsFileSchema).max(20).optional(),
    /** When false, rows that cannot be used refuse the request, and are in `details.problems`. */
    allowBadRows: z.boolean().default(true),
  }),
  output: z.object({ id: z.string(), job: jobSchema }),
});

export const listEvaluations = contract({
  id: 'evaluation.list',
  route: 'GET /projects/{project}/evaluations',
  summary: 'Evaluations, newest first, each with its best method',
  permission: 'manage',
  input: inProject.extend(pageFields),
  output: pageOf(
    evaluationSchema.extend({
      best: z.object({ method, exact: statisticSchema }).nullable(),
      /** The methods in the report, those of predictions files included. Null without a report. */
      methodsScored: z.number().nullable(),
    }),
  ),
});

export const getEvaluation = contract({
  id: 'evaluation.get',
  route: 'GET /projects/{project}/evaluations/{evaluation}',
  summary: 'An evaluation. Its report is null until it is finished, and while the caller is blind',
  permission: 'manage',
  input: onEvaluation,
  output: evaluationSchema.extend({ report: reportSchema.nullable() }),
});

export const REPORT_EXTENSIONS = ['html', 'json', 'csv', 'tex'] as const;

export const downloadEvaluation = contract({
  id: 'evaluation.download',
  route: 'GET /projects/{project}/evaluations/{evaluation}/report',
  summary: "An evaluation's report as a file",
  permission: 'manage',
  input: onEvaluation.extend({ format: z.enum(REPORT_EXTENSIONS).default('html') }),
  output: downloadSchema,
});

export const deleteEvaluation = contract({
  id: 'evaluation.delete',
  route: 'DELETE /projects/{project}/evaluations/{evaluation}',
  summary: 'Delete an evaluation that is not running, with its predictions',
  permission: 'manage',
  input: onEvaluation,
  output: done,
});

const predictionSchema = z.object({
  method,
  /** Null when the method named no step. */
  step: z.number().nullable(),
  confidence: z.number().nullable(),
  /** The run's decisive step in the release. */
  labelledStep: z.number().nullable(),
});

export const listMisses = contract({
  id: 'evaluation.misses',
  route: 'GET /projects/{project}/evaluations/{evaluation}/misses',
  summary: "A method's misses, surest first. `agreed` keeps the runs that no one has ruled on",
  permission: 'manage',
  input: onEvaluation.extend({ method, agreed: z.boolean().default(false), ...pageFields }),
  output: pageOf(
    predictionSchema.extend({
      run: z.string(),
      sourceId: z.string(),
      runName: z.string(),
      task: z.string(),
      stepCount: z.number(),
      agreed: z.boolean(),
    }),
  ),
});

export const getPredictions = contract({
  id: 'evaluation.predictions',
  route: 'GET /projects/{project}/evaluations/{evaluation}/runs/{run}',
  summary: "Each method's prediction on a run, once the caller may see the run's labels",
  permission: 'manage',
  input: onEvaluation.extend({ run: z.string().max(200) }),
  output: z.object({ items: z.array(predictionSchema.extend({ label: labelSchema })) }),
});
