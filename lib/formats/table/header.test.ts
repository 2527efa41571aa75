import { expect, it } from 'vitest';
import { loadFiles } from '@/test/support/load-files';

it.each(['// Exported on Monday', '```json'])(
  'takes no JSON under %s for a table',
  async (line) => {
    const run = { task_id: 0, reward: 0, messages: [{ role: 'user', content: 'Hello.' }] };
    const { runs, rejected } = await loadFiles({
      'runs.json': `${line}\n${JSON.stringify([run])}\n`,
    });
    expect(runs).toHaveLength(1);
    expect(rejected).toMatchObject([{ place: 'line 1' }]);
  },
);
