import * as contracts from '@/lib/core/api/jobs';
import { operation } from '../platform/operation';
import { findJob } from './find-job';

export const getJob = operation(contracts.getJob, (ctx, input) => findJob(ctx, input.job));
