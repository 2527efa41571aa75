import * as contracts from '@/lib/core/api/releases';
import { operation } from '../platform/operation';
import { countContents } from './contents';
import { lastSplits } from './placements';

export const previewRelease = operation(contracts.previewRelease, async ({ db, project }) => ({
  ...(await countContents(db, project.id)),
  splits: await lastSplits(db, project.id),
}));
