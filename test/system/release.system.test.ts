import { appendFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { faultline, scratchFolder } from '../support/processes';
import { refundSteps, releaseFiles } from '../support/release-input';

it('releases, verifies and imports again from the command line', async () => {
  const folder = scratchFolder();
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  const at = (name: string) => path.join(folder, name);
  const cli = (...args: string[]) => faultline(args, { FAULTLINE_DATA: at('data') });
  const release = (project: string, out: string, ...more: string[]) =>
    cli('release', '--project', project, '--name', 'v1', '--out', at(out), ...more);

  const runs = [
    [2, 2],
    [2, 3],
  ].map((marks, index) => ({
    sourceId: `run-${index}`,
    outcome: 'failed',
    steps: refundSteps(`Refund order ${index} for customer_4821@example.org.`),
    labels: marks.map((step, n) => ({ source: `Set ${n}`, verdict: 'decisive', steps: [step] })),
  }));
  await writeFile(at('given.jsonl'), runs.map((run) => JSON.stringify(run)).join('\n'));
  await cli('import', at('given.jsonl'), '--project', 'p');

  expect(await release('p', 'first', '--redact', 'emails')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('1 run left out: 1 awaiting adjudication.'),
    stderr: expect.stringContaining('easier runs'),
  });
  const first = releaseFiles(at('first'));
  expect(await first.holding('customer_4821')).toEqual([]);
  expect(await release('p', 'first')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('not empty'),
  });
  expect(await release('p', 'again')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('as it was'),
  });
  expect(await releaseFiles(at('again')).text('manifest.json')).toBe(
    await first.text('manifest.json'),
  );

  expect((await cli('import', at('first'), '--project', 'copy')).status).toBe(0);
  expect((await release('copy', 'copy', '--url', 'example.org')).status).toBe(2);
  const [url, name, datePublished] = ['https://example.org/shop', 'Shop lab', '2027-05-06'];
  await release('copy', 'copy', '--url', url, '--creator', name, '--date', datePublished);
  expect(JSON.parse(await releaseFiles(at('copy')).text('croissant.json'))).toMatchObject({
    url,
    creator: { name },
    datePublished,
  });
  const [{ steps, labels, taskId, split }] = await first.lines('runs.jsonl');
  expect(await releaseFiles(at('copy')).lines('runs.jsonl')).toMatchObject([
    { steps, labels, taskId, split },
  ]);

  expect((await cli('verify', at('first'))).status).toBe(0);
  await appendFile(at('first/labels.jsonl'), ' ');
  expect(await cli('verify', at('first'))).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('labels.jsonl: changed'),
  });
});
