import * as contracts from '@/lib/core/api/releases';
import { operation } from '../platform/operation';
import { countContents } from './contents';
import { lastSplits } from './placements';
import { viewMasks } from './stored-masks';

export const previewRelease = operation(contracts.previewRelease, async ({ db, project }) => ({
  ...(await countContents(db, project.id)),
  splits: await lastSplits(db, project.id),
  masks: await viewMasks(db, project.id),
}));
