import * as contracts from '@/lib/core/api/diagnosis';
import { modelSettings } from '@/lib/eval/model/settings';
import { operation } from '../platform/operation';
import { latestConstraints } from './project-constraints';

export const getConstraints = operation(contracts.getConstraints, async ({ db, project }) => ({
  ...(await latestConstraints(db, project.id)),
  hasModel: modelSettings() !== null,
}));
