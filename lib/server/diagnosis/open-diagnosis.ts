import * as contracts from '@/lib/core/api/diagnosis';
import { operation } from '../platform/operation';
import { projectConstraints } from './project-constraints';
import { showDiagnosis } from './show-diagnosis';

export const openDiagnosis = operation(contracts.openDiagnosis, async (ctx, input) =>
  showDiagnosis(ctx, input, (await projectConstraints(ctx.db, ctx.project.id)).set),
);
