import { describe, expect, it } from 'vitest';
import { findInStep, searchPattern } from '@/lib/core/reading/find';
import { skippedStretch } from '@/lib/core/reading/folding';
import { traceOrigin } from '@/lib/core/reading/origin';
import { findPatterns } from '@/lib/core/reading/patterns';
import type { FindResult } from '@/lib/core/reading/schemas';
import { showsError } from '@/lib/core/reading/step-errors';
import { taskGist } from '@/lib/core/reading/task-gist';
import type { Run } from '@/lib/core/trace/run';
import { stepText } from '@/lib/core/trace/text';
import { hasRealData, realData } from '@/test/support/real-data';
import { loadRuns } from '.';

const load = async (path: string) => (await loadRuns([realData(path)])).runs;

function origin({ steps }: Run, value: string) {
  const found: FindResult = { hits: [], total: 0, steps: [] };
  for (const step of steps) findInStep(found, step, searchPattern(value, 'value'), 'value');
  return traceOrigin(found.hits[0]!, steps, { inTask: false, inTools: false });
}

describe.skipIf(!hasRealData)('the reader’s aids on the public benchmarks', () => {
  it('find errors in 28 of the 58 Hand-Crafted runs, and in no plan that talks of them', async () => {
    const runs = await load('who-and-when/Hand-Crafted');
    expect(runs.filter(({ steps }) => steps.some(showsError))).toHaveLength(28);
    const { steps } = runs.find(({ sourceId }) => sourceId === '20')!;
    expect(steps.slice(31, 35).map(showsError)).toEqual([false, true, false, false]);
  });

  it('trace a site to the search result that names it, and fold that step to its results', async () => {
    const [run] = await load('who-and-when/Hand-Crafted/11.json');
    expect(await origin(run!, 'benjerry.com')).toMatchObject({ step: 5, source: 'page' });
    const text = stepText(run!.steps[4]!);
    const { from, to } = skippedStretch(text)!;
    expect(text.slice(from, to)).toContain('meta_tags');
    expect(text.slice(to, to + 30)).toContain('259,000 results');
  });

  it('give each TRAIL run its own task, and trace its words to the prompt', async () => {
    const runs = await load('trail');
    expect(new Set(runs.map(({ task }) => taskGist(task).slice(0, 30))).size).toBe(12);
    const birds = runs.find(({ task }) => task.includes('L1vXCYZAYYM'))!;
    expect(await origin(birds, 'L1vXCYZAYYM')).toMatchObject({ source: 'prompt', doubt: null });
  });

  it('tell apart the pages of TheAgentCompany', async () => {
    const runs = await load('theagentcompany');
    const lines = runs.flatMap(({ steps }) => findPatterns(steps).pages.map((p) => p.summary));
    expect(lines.length).toBeGreaterThan(20);
    expect(lines.filter((line, at) => line === lines[at - 1] || /^URL|::/.test(line))).toEqual([]);
  });
});
