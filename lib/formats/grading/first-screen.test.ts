import { describe, expect, it } from 'vitest';
import { briefGrading, fullGrading } from '@/lib/core/reading/grading-view';
import { loadFiles } from '@/test/support/load-files';

async function shown(files) {
  const { runs, warnings, rejected } = await loadFiles(files);
  expect(rejected).toEqual([]);
  const grading = runs[0]?.grading ?? [];
  return {
    run: runs[0],
    warnings,
    brief: briefGrading(grading).items,
    full: fullGrading(grading).items,
  };
}

describe('TheAgentCompany', () => {
  const content = 'Complete the task in /instruction/task.md';
  const files = {
    'traj_hr-rota-image.json': [{ id: 0, source: 'user', action: 'message', args: { content } }],
    'eval_hr-rota-image.json': {
      checkpoints: [
        { total: 1, result: 0 },
        { total: 3, result: 2 },
      ],
      final_score: { total: 4, result: 2 },
    },
  };

  it('words the points, and says what the files lack', async () => {
    const { brief, warnings } = await shown(files);
    expect(brief).toMatchObject([
      { fields: [], explanation: 'Scored 0 of 1 point. The results do not say what it checks.' },
      { fields: [], explanation: expect.stringMatching(/^Scored 2 of 3 points/) },
    ]);
    expect(warnings).toMatchObject([{ message: expect.stringContaining('tasks/hr-rota') }]);
  });

  it("takes the task and the checkpoints from the task's own folder, and keeps the id", async () => {
    const { run, brief } = await shown({
      ...files,
      'tasks/hr-other/task.md': 'Order chairs.',
      'tasks/hr-rota/task.md': 'Draw up the rota.\r\n',
      'tasks/hr-rota/checkpoints.md':
        '# Checkpoints\n\n## Checkpoint 1 (1pt)\n\nA rota exists.\n\n## Checkpoint 2 (3pts)\n\nIt is fair.\n',
    });
    expect(run).toMatchObject({ task: 'Draw up the rota.', id: (await shown(files)).run?.id });
    expect(brief.map(({ explanation }) => explanation)).toEqual([
      'Scored 0 of 1 point. A rota exists.',
      'Scored 2 of 3 points. It is fair.',
    ]);
  });
});

it.each([
  [
    {
      func: 'compare_table',
      result: { type: 'vm_file', path: '/home/rota.xlsx' },
      expected: { type: 'cloud_file', path: 'https://example.com/1', dest: 'gold.xlsx' },
      options: { rules: [{ type: 'chart', chart_props: ['title'] }] },
    },
    'It checks the file /home/rota.xlsx for a match with the reference file gold.xlsx, comparing chart (title).',
  ],
  [
    {
      func: ['exact_match', 'is_on'],
      result: [{ type: 'vm_command_line', command: ['date', '+%Z'] }, { type: 'dark_mode' }],
      expected: [{ type: 'rule', rules: { expected: 'UTC' } }, null],
    },
    'It checks the output of “date +%Z” for these values: expected "UTC". It checks “dark mode”.',
  ],
])("words OSWorld's evaluator, with the score and the last step", async (evaluator, sentence) => {
  const id = '11111111-2222-3333-4444-555555555555';
  const line = (step_num) => JSON.stringify({ step_num, action_timestamp: '', action: 'WAIT' });
  const { brief, full } = await shown({
    [`calc/${id}/traj.jsonl`]: `${line(1)}\n${line(2)}\n`,
    [`calc/${id}/result.txt`]: '0',
    [`evaluation_examples/${id}.json`]: { id, instruction: 'Chart the rota.', evaluator },
  });
  const explanation = `${sentence} The run scored 0. OSWorld does not record what its evaluator found.`;
  expect(brief).toMatchObject([{ fields: [], steps: [2], explanation }]);
  expect(full[0]?.fields).toHaveLength(1);
});

it('leads a patch with its files and changed lines, and links the step that handed it in', async () => {
  const submission = [
    'diff --git a/a.py b/a.py\nnew file mode 100644\n--- /dev/null\n+++ b/a.py\n@@ -0,0 +1 @@\n+try_it()',
    'diff --git a/tax.sql b/tax.sql\nindex 1..2\n--- a/tax.sql\n+++ b/tax.sql\n@@ -1,2 +1,2 @@\n begin;\n--- net\n+  gross\n',
  ].join('\n');
  const messages = ['user', 'assistant', 'user'].map((role) => ({ role, content: 'Tax.' }));
  const { brief, full } = await shown({
    'run.json': {
      trajectory_format: 'mini-swe-agent-1',
      instance_id: 'shop__cart-1',
      info: { submission },
      messages,
    },
    'report.json': { resolved_ids: [], unresolved_ids: ['shop__cart-1'] },
  });
  const actual = 'tax.sql (+1 −1), a.py (+1 −0)\n- -- net\n+ gross\na.py:\n+ try_it()';
  expect(brief).toMatchObject([{ name: 'Patch', steps: [2], fields: [{ actual }] }]);
  expect(full[0]?.fields[0]?.actual).toContain(submission.trim());
});
