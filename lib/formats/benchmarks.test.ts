import { describe, expect, it } from 'vitest';
import { summariseStep } from '@/lib/core/trace/summary';
import * as fixture from '@/test/fixtures/formats/benchmarks';
import { jsonLines, loadFiles } from '@/test/support/load-files';
import { onlyRun, transcript } from '@/test/support/outline';

const PNG = Buffer.from(fixture.PIXEL, 'base64');

describe('TRAIL', () => {
  const files = { 'data/trace-a.json': fixture.trailTrace };

  it('makes a step of each model and tool span, and of an error found nowhere else', async () => {
    const run = await onlyRun(files);
    expect(run.steps.map((step) => step.sourceRef)).toEqual([
      'first',
      'search',
      'second',
      'last-turn',
    ]);
    expect(run.steps.map((step) => step.error)).toEqual([false, true, false, true]);
    expect(new Set(run.steps.map((step) => step.actor))).toEqual(new Set(['CodeAgent']));
    expect(run).toMatchObject({ task: 'Count the piers.', taskId: 'task-a', outcome: 'unknown' });
  });

  it('shows each message of the history once', async () => {
    const text = transcript(await onlyRun(files)).join('\n');
    for (const message of ['Use the tools.', 'I will look it up.', 'Seven piers']) {
      expect(text.split(message)).toHaveLength(2);
    }
  });

  it("outlines a step by the model's reply, not its prompt", async () => {
    expect(summariseStep((await onlyRun(files)).steps[0]!)).toBe('I will look it up.');
  });

  it('keeps the gold answer in the reference and the grading alone, and forbids resharing and training', async () => {
    const { reference, grading, ...rest } = await onlyRun(files);
    expect(reference).toBe(fixture.GOLD);
    expect(grading).toEqual([
      { name: 'Final answer', passed: null, expected: fixture.GOLD, actual: 'Nine.', steps: [3] },
    ]);
    expect(JSON.stringify(rest)).not.toContain(fixture.GOLD);
    expect(rest.source).toMatchObject({ mayReshare: false, mayTrain: false });
  });

  it('reads errors as findings with no verdict, and warns of one that has no step', async () => {
    const { runs, warnings } = await loadFiles({
      ...files,
      'labels/trace-a.json': fixture.trailLabel,
    });
    expect(runs[0]?.labels).toMatchObject([
      {
        verdict: null,
        scores: { overall: 2.5 },
        findings: [
          {
            step: 3,
            category: 'tool-output-misinterpretation',
            sourceCategory: 'tool output misinterpretations',
            impact: 'high',
            evidence: [{ quote: 'Nine.' }],
          },
        ],
      },
    ]);
    expect(warnings).toMatchObject([{ message: expect.stringContaining('nowhere') }]);
  });
});

describe('TheAgentCompany', () => {
  const trajectory = { 'trajectories/traj_admin-book-room-image.json': fixture.companyEvents };

  it('takes the task from the observation that reads it, and leaves the outcome unknown', async () => {
    const run = await onlyRun(trajectory);
    expect(run).toMatchObject({
      task: 'Book room 4.',
      taskId: 'TheAgentCompany/admin-book-room',
      taskCategory: 'admin',
      outcome: 'unknown',
    });
    expect(run.steps.map((step) => step.sourceRef)).toEqual(['0', '3', '4', '5', '6', '7', '8']);
    expect(run.steps.at(-1)).toMatchObject({
      role: 'tool',
      error: true,
      parts: [{ name: 'run', callId: '7' }],
    });
  });

  it.each([
    [1, 'failed', 0.5],
    [2, 'succeeded', 1],
  ])('reads %i of 2 points as %s', async (points, outcome, score) => {
    const result = fixture.companyResult(points);
    const run = await onlyRun({ ...trajectory, 'results/eval_admin-book-room-image.json': result });
    expect(run).toMatchObject({ outcome, score, metadata: { checkpoints: result.checkpoints } });
  });

  it("gives each model's run the result in its own folder", async () => {
    const { runs } = await loadFiles({
      'a/trajectories/traj_room.json': fixture.companyEvents,
      'a/results/eval_room.json': fixture.companyResult(2),
      'b/trajectories/traj_room.json': fixture.companyEvents.slice(0, 3),
      'b/results/eval_room.json': fixture.companyResult(0),
    });
    expect(runs.map((run) => [run.steps.length, run.outcome])).toEqual([
      [7, 'succeeded'],
      [3, 'failed'],
    ]);
  });

  it("places a screenshot by its event's position, not its id", async () => {
    const run = await onlyRun({ ...trajectory, 'screenshots/admin-book-room-image/4.png': PNG });
    const pictured = run.steps.filter((step) =>
      step.parts.some((part) => part.type === 'image' && part.digest),
    );
    expect(pictured.map((step) => step.sourceRef)).toEqual(['6']);
  });
});

describe('OpenHands', () => {
  it("reads output.jsonl with the model's own calls, and without its key or gold patch", async () => {
    const { reference, grading, ...run } = await onlyRun({
      'output.jsonl': jsonLines([fixture.openHandsOutput]),
    });
    expect(transcript(run)).toEqual([
      'user: Fix the total.',
      'agent: editor({"path": "cart.py"})',
      'editor: total = 0\n',
    ]);
    expect(run).toMatchObject({ outcome: 'failed', model: 'model-a', taskId: 'shop__cart-12' });
    expect(run.steps[2]?.parts[1]).toMatchObject({ type: 'image', mediaType: 'image/png' });
    expect(reference).toBe(fixture.GOLD);
    expect(grading).toEqual([{ name: 'Patch', passed: false, expected: fixture.GOLD, steps: [2] }]);
    expect(JSON.stringify(run)).not.toMatch(new RegExp(`${fixture.GOLD}|${fixture.API_KEY}`));
  });

  it('names an instance that crashed before its first event, and reads the others', async () => {
    const crashed = {
      instance_id: 'shop__cart-13',
      test_result: {},
      history: null,
      error: 'No sandbox',
    };
    const { runs, rejected } = await loadFiles({
      'output.jsonl': jsonLines([crashed, fixture.openHandsOutput]),
    });
    expect(runs).toHaveLength(1);
    expect(rejected).toMatchObject([
      { message: expect.stringMatching(/shop__cart-13.*No sandbox/) },
    ]);
  });

  it("reads the SDK's events from one file or from a file each", async () => {
    const run = await onlyRun({ 'events.jsonl': jsonLines(fixture.sdkEvents) });
    expect(transcript(run)).toEqual([
      'system: Be brief.',
      'user: List the files.',
      'agent: Use ls.\nterminal({"command":"ls /none"})',
      'terminal!: Not there',
    ]);
    expect(run.tools).toEqual([{ name: 'terminal' }]);
    const files = fixture.sdkEvents.map((event, i) => [
      `chat-7/events/event-0000${i}-${event.id}.json`,
      event,
    ]);
    expect(await onlyRun(Object.fromEntries(files))).toMatchObject({
      sourceId: 'chat-7',
      steps: run.steps,
    });
  });
});

describe('OSWorld', () => {
  const id = '0a1b2c3d-0000-4000-8000-00000000abcd';
  const folder = `results/screenshot/model-a/chrome/${id}`;
  const files = {
    [`${folder}/traj.jsonl`]: jsonLines(fixture.osWorldLines),
    [`${folder}/step_0.png`]: PNG,
    [`${folder}/step_1.png`]: PNG,
  };

  it('joins the task, the result and the screenshots', async () => {
    const run = await onlyRun({
      ...files,
      [`${folder}/result.txt`]: '1.0\n',
      [`examples/chrome/${id}.json`]: { id, instruction: 'Turn on dark mode.' },
    });
    expect(run).toMatchObject({
      task: 'Turn on dark mode.',
      taskId: id,
      taskCategory: 'chrome',
      model: 'model-a',
      outcome: 'succeeded',
    });
    expect(run.steps.map((step) => step.parts.map((part) => part.type).join())).toEqual([
      'image',
      'thought,tool_call,image',
      'tool_call,image',
      'text',
    ]);
    expect(run.steps[2]?.parts[1]).toEqual({ type: 'image', ref: 'gone.png' });
    expect(run.steps[3]?.error).toBe(true);
  });

  it("does not take the lines' reward for an outcome, and warns when the task is missing", async () => {
    const { runs, warnings } = await loadFiles(files);
    expect(runs[0]?.outcome).toBe('unknown');
    expect(warnings.map((warning) => warning.message).join()).toContain('no task text');
  });
});

describe('AgentErrorBench', () => {
  it('puts turn k on step 2k and points back to repeated text', async () => {
    const run = await onlyRun({
      'river.json': fixture.errorBenchRun,
      'labels.json': [fixture.errorBenchLabel(2)],
    });
    expect(run).toMatchObject({ task: 'Name the river.', outcome: 'failed' });
    expect(run.labels).toMatchObject([
      { steps: [4], sourceClass: 'memory: hallucination', reason: 'It read Aire.' },
    ]);
    expect(transcript(run)[2]).toMatch(
      /^environment: .*\nPrior to this step.*\n.*\nYou are now at step 2.\nCurrent Observation: the Aire\n\[8 lines as in step 1\]$/,
    );
  });

  it('keeps the run and rejects a label past its end', async () => {
    const { runs, rejected } = await loadFiles({
      'river.json': fixture.errorBenchRun,
      'labels.json': [fixture.errorBenchLabel(3)],
    });
    expect(runs).toMatchObject([{ labels: [] }]);
    expect(rejected).toMatchObject([{ message: expect.stringContaining('river') }]);
  });
});

describe('TrajDebug', () => {
  it.each([
    [3, [[4]]],
    [0, [[1]]],
    [null, []],
  ])('counts label %s from 0', async (step, expected) => {
    const run = await onlyRun({ 'a.json': fixture.trajDebugRun(step) });
    expect(run.labels.map((label) => label.steps)).toEqual(expected);
    expect(JSON.stringify(run)).not.toContain(fixture.GOLD);
  });

  it("recognises AgentErrorBench's copy of a run", async () => {
    const run = await onlyRun({
      'a.json': fixture.trajDebugRun(3),
      'river.json': fixture.errorBenchRun,
    });
    expect(run.labels).toHaveLength(1);
  });
});

describe("OpenHands' output", () => {
  const read = (fields: object) =>
    onlyRun({ 'output.jsonl': { ...fixture.openHandsOutput, test_result: {}, ...fields } });

  it("can hold the SDK's events", async () => {
    const run = await read({ history: fixture.sdkEvents });
    expect(run.steps).toEqual((await onlyRun({ 'events.json': fixture.sdkEvents })).steps);
    expect(run).toMatchObject({ outcome: 'failed', tools: [{ name: 'terminal' }] });
  });

  it('has no outcome when the evaluation itself broke', async () => {
    expect((await read({ report: { resolved: false, error_eval: true } })).outcome).toBe('unknown');
  });
});

describe('a log with numbered actions', () => {
  it('is not read as OSWorld, which would drop its other fields', async () => {
    const line = { step_num: 1, thought: 'Look.', action: 'search', observation: 'Nothing' };
    const { runs, rejected } = await loadFiles({ 'log.jsonl': jsonLines([line, line]) });
    expect([runs, rejected.length]).toEqual([[], 1]);
  });
});
