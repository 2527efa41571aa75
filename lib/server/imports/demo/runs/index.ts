import { activeCustomers, responseTimes, revenueByRegion, trialConversion } from './analysis-runs';
import { clientMigration } from './coding-migration';
import { pagingFailed, pagingSucceeded } from './coding-pagination';
import { timeoutLoop } from './coding-timeout-loop';
import { ferryGrowth, observatoryYear } from './research-runs';
import type { DemoRun } from './script';
import { bootExchange, lostCancellation, returnAndRedirect } from './support-runs';

/** Synthetic runs in every state of review, so that one person can try each role. */
export const DEMO_RUNS: DemoRun[] = [
  // One review
  bootExchange(),
  ferryGrowth(),
  clientMigration(),
  // No review
  revenueByRegion(),
  responseTimes(),
  activeCustomers(),
  pagingSucceeded(),
  // Disputed: on the step, on the class, and on whether it is compound
  timeoutLoop(),
  observatoryYear(),
  returnAndRedirect(),
  // Agreed
  pagingFailed(),
  lostCancellation(),
  trialConversion(),
];
