import type { Client } from '../client';
import type { Campaign } from './campaign';

/** A read that returns what was stored must keep its values. One that computes, only its fields. */
export interface ReadPlan {
  as: string;
  path: string;
  keeps: 'values' | 'fields';
}

export async function planReads(campaign: Campaign, lead: Client): Promise<ReadPlan[]> {
  const { order, runs, firstImport, scan, method, unfinished } = campaign;
  const run = `~/runs/${unfinished.agreed}`;
  const evaluation = `~/evaluations/${campaign.evaluation}`;
  const others = runs.filter(({ sourceId }) => !sourceId.startsWith('order-')).map(({ id }) => id);
  const steps = await Promise.all(others.map((id) => lead.call(`GET ~/runs/${id}/steps`)));
  const image = /"digest":"(\w{64})"/.exec(JSON.stringify(steps))![1];
  const labelled = [0, 18, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30].map(order);

  const stored = [
    ...['/me', '~', '~/sources', '~/constraints', '~/batches', '~/replays'],
    ...['~/guideline', '~/guideline?version=1', `~/images/${image}`],
    ...[unfinished.agreed, ...others].map((id) => `~/runs/${id}/steps`),
    ...[`${run}/steps/2`, `${run}/steps/1/parts/0`],
    ...labelled.map((id) => `~/runs/${id}/labels`),
    `~/imports/${firstImport}/files`,
    `~/imports/${firstImport}/original?path=labels.csv&unblind=true`,
    '~/releases/second/download?path=manifest.json&unblind=true',
    `${evaluation}/runs/${unfinished.agreed}`,
  ];
  const computed = [
    ...['/projects', '/me/tokens', '~/members', '~/dashboard', '~/audit?limit=100', '~/run-facets'],
    ...['~/runs?limit=100', '~/runs?q=declined&limit=3', '~/constraints/runs'],
    ...['view', 'context', 'outline', 'patterns', 'find?query=refund'].map((to) => `${run}/${to}`),
    ...[`${run}/successes`, `${run}/successes/${order(50)}`],
    ...['', '/overview', '/breakdown', '/classes', '/reviewers', '/pairs'].map(
      (to) => `~/agreement${to}`,
    ),
    ...['~/calibration', '~/calibration/runs', '~/batch-preview?size=2&seed=1'],
    ...['~/imports', `~/imports/${firstImport}`, `~/jobs/${scan}`, `~/release-scans/${scan}`],
    ...['~/live-runs', '~/live-runs?state=closed', '~/live-runs/closed'],
    ...['~/releases', '~/releases/second', '~/release-preview', '~/replays/export'],
    ...['~/evaluations', '~/evaluation-methods', evaluation, `${evaluation}/report?format=csv`],
    `${evaluation}/misses?method=${method}&limit=3`,
    `~/evaluation-estimate?${new URLSearchParams({ release: 'second', methods: `["${method}"]` })}`,
  ];
  const plan = (as: string, keeps: ReadPlan['keeps'], paths: string[]) =>
    paths.map((path) => ({ as, path, keeps }));
  return [
    ...plan('lead', 'values', stored),
    ...plan('lead', 'fields', computed),
    ...plan('adjudicator-1', 'fields', ['~/disputes']),
    ...plan('annotator-1', 'fields', [
      '~/queue',
      '~/reviews',
      `~/assignment?run=${unfinished.drafted}`,
    ]),
  ];
}
