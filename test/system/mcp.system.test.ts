import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { describe, expect, it, onTestFinished } from 'vitest';
import { labelledRuns, readLines } from '../fixtures/labelled-runs';
import { firstLead } from '../support/api-client';
import { faultline } from '../support/processes';
import { testFolder, testServer } from '../support/scratch';

async function connect(folder: string, ...args: string[]) {
  const client = new Client({ name: 'test', version: '1' });
  const faults: Error[] = [];
  client.onerror = (error) => faults.push(error);
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [path.resolve('bin/faultline.mjs'), 'mcp', ...args],
      env: { FAULTLINE_DATA: path.join(folder, 'data') },
      stderr: 'ignore',
    }),
  );
  onTestFinished(async () => {
    await client.close();
    expect(faults, 'standard output holds only the protocol').toEqual([]);
  });
  async function call(name: string, input: Record<string, unknown> = {}) {
    const { content, isError } = await client.callTool({ name, arguments: input });
    return { text: (content as { text: string }[])[0]!.text, isError };
  }
  const list = async (query = {}) =>
    JSON.parse((await call('list_runs', query)).text) as {
      total: number;
      more?: string;
      runs: { run: string; sourceId: string }[];
    };
  return { client, call, list };
}

const label = (run: string, step: number) => ({
  run,
  verdict: 'decisive',
  steps: [step],
  reason: 'It books a bag.',
});

describe('faultline mcp', () => {
  it('serves every tool, and no label or metadata through any of them', async () => {
    const folder = testFolder();
    const { client, call, list } = await connect(folder, labelledRuns(folder));
    const { tools } = await client.listTools();
    expect(tools.length).toBeLessThanOrEqual(15);
    expect(client.getInstructions()).toContain('submit_label');
    // Some agents cut longer instructions short.
    expect(client.getInstructions()!.length).toBeLessThan(2000);

    const all = await list();
    expect(all.runs.map(({ sourceId }) => sourceId)).toEqual(['ann', 'bea', 'cal', 'won']);
    expect(await list({ limit: 1, skip: 1 })).toMatchObject({
      total: 4,
      runs: [{ sourceId: 'bea' }],
      more: 'Call again with "skip": 2.',
    });
    expect((await list({ outcome: 'failed', contains: 'BEA' })).total).toBe(1);

    const run = all.runs[0]!.run;
    const input = { run, from: 1, to: 4, step: 2, text: 'Tiree', query: 'Tiree', value: 'Tiree' };
    const replies = [await call('read_run', { run }), await call('read_guideline')];
    expect(replies[0]!.text).toContain('Booking graded');
    expect(replies[1]!.text).toContain('- planning: ');
    for (const { name, annotations } of tools) {
      if (annotations?.readOnlyHint) replies.push(await call(name, input));
    }
    expect(replies.filter(({ isError }) => isError)).toEqual([]);
    expect(JSON.stringify(replies)).not.toContain('SECRET');
    expect((await call('compare_with_success', { run, from: 1 })).text).toContain('for won');
  });

  it('adds checked labels to the file, where a revision stands in for the earlier line', async () => {
    const folder = testFolder();
    const [runs, out] = [labelledRuns(folder), path.join(folder, 'out.jsonl')];
    const earlier = '{"run":"bea","method":"mcp","step":2}';
    writeFileSync(out, earlier);
    const { call, list } = await connect(folder, runs, '--out', out);
    const run = (await list()).runs[0]!.run;

    for (const bad of [label(run, 5), label(run, 0), label('nowhere', 1)]) {
      expect((await call('submit_label', bad)).isError).toBe(true);
    }
    expect(readFileSync(out, 'utf8')).toBe(earlier);

    await call('submit_label', label(run, 4));
    await call('read_steps', { run, from: 2, to: 2 });
    const quotes = ['Oban to Tiree', 'made up'].map((quote) => ({ step: 2, quote }));
    const { text } = await call('submit_label', { ...label(run, 2), quotes, confidence: 0.7 });
    expect(text).toContain('Quote 2 was dropped');
    expect(readLines(readFileSync(out, 'utf8'))).toMatchObject([
      { run: 'bea' },
      { run, sourceId: 'ann', method: 'mcp', origin: 'model', step: 4, class: null, quotes: [] },
      { step: 2, confidence: 0.7, quotes: [{ quote: 'Oban to Tiree' }], shown: { steps: [2] } },
    ]);
    expect((await list({ submitted: true })).runs).toMatchObject([{ run }]);

    const scored = await faultline(['eval', runs, '--predictions', out, '--json']);
    expect([scored.status, JSON.parse(scored.stdout).methods.predictions.hits]).toEqual([0, 2]);
  });

  it('withholds the grading and the successes, and says where labels went', async () => {
    const folder = testFolder();
    const { call, list } = await connect(folder, labelledRuns(folder), '--no-grading');
    const { runs } = await list();
    expect(runs.map(({ sourceId }) => sourceId)).toEqual(['ann', 'bea', 'cal']);
    const run = runs[0]!.run;
    expect((await call('read_run', { run })).text).not.toContain('graded');
    expect((await call('compare_with_success', { run })).text).toContain('no successful run');
    const [, file] = /saved in (.+\.jsonl)/.exec((await call('submit_label', label(run, 2))).text)!;
    expect(readLines(readFileSync(file!, 'utf8'))).toMatchObject([
      { shown: { grading: false }, guidelineDigest: expect.stringMatching(/^[\da-f]{12}$/) },
    ]);
  });

  it('refuses to start when labels could not be kept', async () => {
    const folder = testFolder();
    const runs = labelledRuns(folder);
    expect((await faultline(['mcp', runs, '--out', runs])).status).toBe(2);
    expect(await faultline(['mcp', runs, '--out', folder])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('Labels cannot be written'),
    });
  });
});

describe("a server's MCP address", () => {
  it('lets an agent read a run and label it, by way of a task process', async () => {
    const server = await testServer();
    const lead = await firstLead(server);
    const { slug: project } = await lead.call('POST /demo-projects', {});
    const asked = { project, name: 'agent', purpose: 'agent', unblind: true } as const;
    const { token } = await lead.call('POST /projects/{project}/tokens', asked);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(
      new StreamableHTTPClientTransport(new URL(`${server.url}/api/v1/projects/${project}/mcp`), {
        requestInit: { headers: { authorization: `Bearer ${token}` } },
      }),
    );
    onTestFinished(() => client.close());
    async function call(name: string, input: Record<string, unknown>) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const { text } = (content as { text: string }[])[0]!;
      expect(isError, text).toBeFalsy();
      return text;
    }

    const { runs } = JSON.parse(await call('list_runs', {})) as { runs: { run: string }[] };
    const { run } = runs[0]!;
    const { task } = await lead.call('GET /projects/{project}/runs/{run}/context', {
      project,
      run,
    });
    expect(await call('read_run', { run })).toContain(task.slice(0, 20));
    expect(await call('submit_label', label(run, 2))).toMatch(/^Your label is saved/m);
  });
});
