import * as contracts from '@/lib/core/api/imports';
import { operation } from '../platform/operation';
import { findImport } from './find-import';
import { importView } from './import-view';

export const getImport = operation(contracts.getImport, async (ctx, input) =>
  importView(ctx, await findImport(ctx, input.import)),
);
