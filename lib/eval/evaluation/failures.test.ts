import { expect, it } from 'vitest';
import { evaluateRuns, labelledRun } from '@/test/support/scored-runs';
import type { Method } from '../method';
import { findMethod } from '../methods/registry';

const runs = [labelledRun('a', 10), labelledRun('b', 3)];
const broken: Method = {
  name: 'broken',
  description: 'It fails on its first run.',
  prepare: () => ({ locate: () => Promise.reject(new Error('The endpoint is down.')) }),
};
const methods = [broken, findMethod('last-step')];

it('scores the other methods when one fails, and says which is missing and why', async () => {
  const { report, answers } = await evaluateRuns(runs, [], { methods, ablations: ['size'] });
  expect(report.methods['last-step']?.hits).toBe(1);
  expect([...answers.keys()]).toEqual(['last-step', 'position-prior']);
  expect(report.failed).toEqual([{ name: 'broken', reason: 'The endpoint is down.' }]);
  expect(report.warnings.join()).toMatch(/broken failed.*The endpoint is down/);
});

it('does not take a stop for the failure of a method', async () => {
  const onProgress = () => Promise.reject(new Error('Cancelled'));
  await expect(evaluateRuns(runs, [], { methods, onProgress })).rejects.toThrow('Cancelled');
  await expect(evaluateRuns(runs, ['last-step'], { onProgress })).rejects.toThrow('Cancelled');
});

it('refuses a method with nothing to learn from, by name, before any method runs', async () => {
  const stages: string[] = [];
  const onProgress = ({ stage }: { stage: string }) => void stages.push(stage);
  await expect(
    evaluateRuns(runs.slice(1), ['last-step', 'trained'], { onProgress }),
  ).rejects.toThrow(/nothing to learn from for trained:/);
  expect(stages).toEqual([]);
});
