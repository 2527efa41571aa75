import { describe, expect, it } from 'vitest';
import { loadFiles, memoryFiles } from '@/test/support/load-files';
import { onlyRun } from '@/test/support/outline';
import { convertRuns } from '../pipeline/load-runs';

const messages = [
  { role: 'user', content: 'How many piers?' },
  { role: 'assistant', content: 'Nine.' },
];
const steps = messages.map(({ role, content }) => ({
  actor: role,
  parts: [{ type: 'text', text: content }],
}));

describe.each([{ messages }, { steps }])("a user's own grading", (record) => {
  it('needs only names, and keeps the run and the good items beside bad ones', async () => {
    const grading = [
      { name: 'Count', passed: 'false', expected: null, actual: 9, steps: '2' },
      { name: ' Tone ' },
      { passed: true },
      { name: 'Late', steps: [3] },
      { name: 'Vague', passed: 'perhaps' },
    ];
    const { runs, rejected } = await loadFiles({ 'run.json': { ...record, grading } });
    expect(runs[0]?.grading).toEqual([
      { name: 'Count', passed: false, expected: null, actual: 9, steps: [2] },
      { name: 'Tone', passed: null, steps: [] },
    ]);
    expect(rejected.map(({ message }) => message)).toEqual([
      expect.stringMatching(/item 3 .*name/),
      expect.stringMatching(/item 4 .*step 3.*1 to 2/),
      expect.stringMatching(/item 5 .*passed/),
    ]);
  });

  it('only warns of a field that means something else', async () => {
    const loaded = await loadFiles({ 'run.json': { ...record, grading: 'manual' } });
    expect([loaded.runs.length, loaded.rejected.length, loaded.warnings.length]).toEqual([1, 0, 1]);
  });
});

describe('a run that is met twice', () => {
  it('keeps its id, and gains grading and usage that survive a round trip', async () => {
    const usage = { prompt_tokens: 40, completion_tokens: 2 };
    const fuller = {
      messages: [messages[0], { ...messages[1], usage }],
      reference: 'Seven',
      success: false,
    };
    let text = '';
    await convertRuns(
      memoryFiles({ 'a.json': { messages }, 'b.json': fuller }),
      {},
      async (lines) => {
        for await (const line of lines) text += Buffer.from(line).toString();
      },
    );
    const run = await onlyRun({ 'runs.jsonl': text });
    expect(run.id).toBe((await onlyRun({ 'a.json': { messages } })).id);
    expect(run.grading).toEqual([
      { name: 'Final answer', passed: false, expected: 'Seven', actual: 'Nine.', steps: [2] },
    ]);
    expect(run.steps.map((step) => step.usage)).toEqual([
      undefined,
      { inputTokens: 40, outputTokens: 2 },
    ]);
  });
});

describe('SWE-bench reports', () => {
  const submission = 'diff --git a/cart.py b/cart.py';
  const run = {
    trajectory_format: 'mini-swe-agent-1',
    instance_id: 'shop__cart-1',
    info: { submission },
    messages,
  };
  const tests = { FAIL_TO_PASS: { success: ['test_sum'], failure: ['test_tax'] } };
  const report = { 'shop__cart-1': { resolved: false, patch_exists: true, tests_status: tests } };
  const summary = { resolved_ids: [], unresolved_ids: ['shop__cart-1'] };

  it.each([
    [report, summary],
    [summary, report],
  ])('give the failing tests and the patch, in either order', async (first, second) => {
    const { grading } = await onlyRun({ 'a.json': first, 'b.json': second, 'run.json': run });
    expect(grading?.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
      { name: 'Patch', passed: false, actual: submission },
      { name: 'Tests that the patch must fix', passed: false, actual: { failing: ['test_tax'] } },
    ]);
  });

  it('do not explain the opposite outcome', async () => {
    const solved = { resolved_ids: ['shop__cart-1'] };
    const { runs } = await loadFiles({ 'a.json': solved, 'b.json': report, 'run.json': run });
    expect(runs[0]?.grading).toMatchObject([{ name: 'Patch', passed: true }]);
  });
});

describe('Who&When', () => {
  it.each([
    ['Done.\nFINAL ANSWER: 9\nRUN COMPLETE', '9', 3],
    ['TERMINATE', 'Nine.', 2],
  ])('finds the answer of a run that ends with %j', async (content, actual, step) => {
    const history = [...messages, { role: 'assistant', content }];
    const run = await onlyRun({
      '1.json': { history, question_ID: 'q', ground_truth: '7', is_correct: false },
    });
    expect(run.grading).toMatchObject([{ passed: false, expected: '7', actual, steps: [step] }]);
  });
});
