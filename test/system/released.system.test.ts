import { rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { lostData, readBackup } from '../released/breaks/backup';
import { changedValues, lostFields } from '../released/breaks/data';
import { helpBreaks } from '../released/breaks/help';
import { apiBreaks } from '../released/breaks/openapi';
import { client } from '../released/client';
import { MOVED, unexplained } from '../released/differences';
import { runCampaign } from '../released/make/campaign';
import * as observe from '../released/observe';
import { faultline, scratchFolder } from '../support/processes';
import { testServer } from '../support/scratch';
import { startServer, type Server } from '../support/server';

describe.each(observe.PINS)('what $name wrote and promised', ({ folder, json }) => {
  const out = scratchFolder();
  const data = path.join(out, 'data');
  const cli: observe.Cli = (...args) => faultline(args, { FAULTLINE_DATA: data });
  const run = (line: string) => observe.commandOutput(cli, line, folder, out);
  afterAll(() => rmSync(out, { recursive: true, force: true }));

  it('has every command, argument, flag and choice', async () => {
    const old = json('help.json');
    expect(helpBreaks(old, await observe.helpTexts(cli, Object.keys(old)))).toEqual([]);
  });

  it('gives the runs of every format the same ids', async () => {
    const changed = [];
    for (const { folder: name, runs } of json('run-ids.json')) {
      const today = await observe.runIds(cli, path.join(folder, 'inputs', name));
      changed.push(...changedValues(runs, today, name));
    }
    expect(unexplained(changed)).toEqual([]);
  });

  it('verifies the release', async () => {
    const { digest } = json('release/manifest.json');
    expect(await run('verify PIN/release --json')).toMatchObject([{ ok: true, digest }]);
  });

  it('gets the same predictions from the saved model', async () => {
    // Sums of floating-point numbers can differ in their last digits between processors.
    const rounded = (value: unknown) =>
      JSON.parse(JSON.stringify(value), (_, one) =>
        typeof one === 'number' ? +one.toFixed(6) : one,
      );
    const today = rounded(await observe.predictions(cli, folder, out));
    const changed = changedValues(rounded(json('predictions.json')), today, 'predictions');
    expect(unexplained(changed)).toEqual([]);
  });

  // These tests share one installation, and those that write to it come last.
  describe('once its backup is restored', () => {
    let server: Server;
    beforeAll(async () => {
      await run('restore PIN/backup.zip --json');
      await run('backup OUT/restored.zip --json');
      server = await startServer({ data });
      return () => server.stop();
    });

    it('holds every row and stored file', async () => {
      const old = await readBackup(path.join(folder, 'backup.zip'));
      const today = await readBackup(path.join(out, 'restored.zip'));
      expect(lostData(old, today, Object.keys(MOVED))).toEqual([]);
    });

    it('has every route and reply field, and no input is narrower', async () => {
      const today = await client(server.url, {}).call('GET /openapi.json');
      expect(apiBreaks(json('openapi.json'), today)).toEqual([]);
    });

    it('answers every read', async () => {
      const reads: { as: string; path: string; keeps: string; body: unknown }[] =
        json('reads.json');
      const today = await observe.answers(server.url, reads);
      const breaks = reads.flatMap(({ path: at, keeps, body }, index) => {
        const { status, body: answer } = today[index]!;
        if (status !== 200) return [`${at} answers ${status}: ${JSON.stringify(answer)}`];
        return (keeps === 'values' ? changedValues : lostFields)(body, answer, at);
      });
      expect(unexplained(breaks)).toEqual([]);
    });

    it("prints every field of each command's output, and imports and scores the release", async () => {
      const breaks = [];
      for (const { line, output } of json('commands.json')) {
        const today = await run(line);
        breaks.push(...lostFields(output, today, line));
        if (today.length !== output.length) breaks.push(`${line} prints ${today.length} lines`);
        for (const key of counted(line)) {
          breaks.push(...changedValues(output[0][key], today[0][key], `${line}: ${key}`));
        }
      }
      expect(unexplained(breaks)).toEqual([]);
    });

    it('honours tokens, and still refuses a revoked one', async () => {
      const bearer = (name: string) =>
        client(server.url, { authorization: `Bearer ${json('about.json').tokens[name]}` });
      expect(await bearer('personal').call('GET /me')).toMatchObject({ name: 'lead' });
      expect((await bearer('revoked').send('GET /me')).status).toBe(401);
      const steps = [{ number: 5, text: 'Is there anything else?' }];
      const appended = await bearer('harness').call('POST ~/live-runs/open/steps', { steps });
      expect(appended).toMatchObject({ stepCount: 5 });
    });

    it('lets people carry on with a draft, a proposal and a dispute', async () => {
      const { drafted, draft, proposed, disputed } = json('about.json').unfinished;
      const as = (name: string) => observe.signInAs(server.url, name);
      const [a, b, judge] = [
        await as('annotator-1'),
        await as('annotator-2'),
        await as('adjudicator-1'),
      ];

      const { assignment } = await a.call('POST ~/claims', { run: drafted });
      expect(assignment.draft).toMatchObject(draft);
      const submitted = await a.call(`POST ~/runs/${drafted}/review`, { answer: draft });
      expect(submitted).toMatchObject({ version: 1, counted: true });

      const { dispute } = await b.call('POST ~/disputes/claims', { run: proposed });
      const proposal = dispute.labels.rulings.at(-1).id;
      await b.call(`POST ~/runs/${proposed}/ruling/confirmation`, { ruling: proposal });
      const ruling = {
        answer: { ...draft, steps: [2] },
        rationale: 'It failed.',
        disputeKind: 'slip',
      };
      await judge.call(`POST ~/runs/${disputed}/ruling`, ruling);

      for (const [id, steps] of [
        [proposed, [4]],
        [disputed, [2]],
      ]) {
        const { labels } = await judge.call(`GET ~/runs/${id}/labels`);
        expect(labels).toMatchObject({ state: 'ruled', finalLabel: { steps } });
      }
    });
  });
});

/** The counts that must also keep their values, since they say that the data arrived whole. */
function counted(line: string) {
  if (line.startsWith('import PIN/release')) return ['added', 'steps', 'labels', 'outcomes'];
  if (line.startsWith('agreement')) return ['agreed', 'ruled', 'awaitingAdjudication'];
  return line.startsWith('train') ? ['decisive', 'successful'] : [];
}

it("runs the script that fills a pin's project, which writes through the API as released", async () => {
  const { unfinished, runs } = await runCampaign(await testServer());
  expect(runs.map(({ id }) => id)).toContain(unfinished.drafted);
});
