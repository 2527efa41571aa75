import * as contracts from '@/lib/core/api/steps';
import { operation } from '../platform/operation';
import { findRun } from '../runs/find-run';
import { loadRunView } from './load-run-view';

export const getRunView = operation(contracts.getRunView, async (ctx, { run, around }) =>
  loadRunView(ctx, await findRun(ctx, run), { around }),
);
