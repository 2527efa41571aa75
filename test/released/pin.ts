/**
 * Has a released version write what later versions must go on opening and answering:
 *
 *   npx tsx test/released/pin.ts CHECKOUT v2
 *
 * CHECKOUT is a built, unchanged checkout of the release. It is only run, never imported.
 */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { faultline, scratchFolder } from '../support/processes';
import { startServer, type Server } from '../support/server';
import { client } from './client';
import { runCampaign } from './make/campaign';
import { CONSTRAINTS, FORMAT_FILES, UNSEEN_FILES, writeFiles } from './make/inputs';
import { planReads } from './make/reads';
import { answers, commandOutput, helpTexts, predictions, runIds, signInAs } from './observe';
import type { Cli } from './observe';

/** Every command that prints JSON, run on the restored backup after the reads. */
const COMMANDS = [
  'restore PIN/backup.zip --verify-only --json',
  'agreement --project pilot --json',
  'release --project pilot --name third --out OUT/third --redact all --seed 3 --json',
  'verify PIN/release --json',
  'compare PIN/release OUT/third --json',
  'convert PIN/inputs/who-and-when PIN/inputs/trail PIN/inputs/atif PIN/inputs/osworld',
  'check PIN/release --constraints PIN/constraints.yaml',
  'import PIN/inputs/table --project other --dry-run --json',
  'import PIN/release --project copy --json',
  'agreement --project copy --json',
  'eval PIN/release --split all --json',
  'eval PIN/release --estimate --json',
  'train PIN/release --out OUT/model.json --json',
  'backup OUT/backup.zip --json',
];

const [checkout, name] = process.argv.slice(2);
if (!checkout || !name || !/^v\d+$/.test(name)) {
  throw new Error('Give a built checkout and a name, as in: pin.ts ../released v2');
}
const target = path.join(import.meta.dirname, name);
if (existsSync(target)) throw new Error(`${name} is pinned already, and a pin never changes.`);
const git = (...args: string[]) =>
  execFileSync('git', ['-C', checkout, ...args], { encoding: 'utf8' }).trim();
if (git('status', '--porcelain')) throw new Error(`${checkout} has changes. Use a clean checkout.`);

const entry = path.resolve(checkout, 'bin/faultline.mjs');
const out = scratchFolder();
const pin = path.join(out, 'pin');

/** One item to a line, which keeps the file small and lets a search find an item. */
function save(file: string, value: object) {
  const text = Array.isArray(value)
    ? `[\n${value.map((item) => JSON.stringify(item)).join(',\n')}\n]`
    : JSON.stringify(value);
  writeFileSync(path.join(pin, file), `${text}\n`);
}

async function withServer<T>(data: string, use: (server: Server) => Promise<T>) {
  const server = await startServer({ entry, data });
  try {
    return await use(server);
  } finally {
    await server.stop();
  }
}

async function writeStoredThings(server: Server) {
  const campaign = await runCampaign(server);
  const reads = await planReads(campaign, await signInAs(server.url, 'lead'));
  for (const line of [
    'release --project pilot --name second --out PIN/release --json',
    'train PIN/release --all-splits --out PIN/model.json --json',
    'backup PIN/backup.zip --json',
  ]) {
    await commandOutput(server.cli, line, pin, out);
  }
  const { tokens, unfinished } = campaign;
  save('about.json', { commit: git('rev-parse', 'HEAD'), tokens, unfinished });
  return reads;
}

try {
  mkdirSync(pin);
  writeFiles(pin, { 'constraints.yaml': CONSTRAINTS });
  writeFiles(path.join(pin, 'unseen'), UNSEEN_FILES);
  for (const [folder, files] of Object.entries(FORMAT_FILES)) {
    writeFiles(path.join(pin, 'inputs', folder), files);
  }
  const data = path.join(out, 'restored');
  const cli: Cli = (...args) => faultline(args, { FAULTLINE_DATA: data }, entry);

  const reads = await withServer(path.join(out, 'original'), writeStoredThings);
  save('predictions.json', await predictions(cli, pin, out));

  await commandOutput(cli, 'restore PIN/backup.zip --json', pin, out);
  await withServer(data, async ({ url }) => {
    save('openapi.json', await client(url, {}).call('GET /openapi.json'));
    const found = await answers(url, reads);
    const refused = found.filter(({ status }) => status !== 200);
    if (refused.length) throw new Error(`Some reads were refused: ${JSON.stringify(refused)}`);
    save('reads.json', found);
    const commands = [];
    for (const line of COMMANDS) {
      commands.push({ line, output: await commandOutput(cli, line, pin, out) });
    }
    save('commands.json', commands);
  });
  const ids = [];
  for (const folder of Object.keys(FORMAT_FILES)) {
    ids.push({ folder, runs: await runIds(cli, path.join(pin, 'inputs', folder)) });
  }
  save('run-ids.json', ids);
  save('help.json', await helpTexts(cli));
  cpSync(pin, target, { recursive: true });
  console.log(`Pinned ${git('rev-parse', '--short', 'HEAD')} in ${target}.`);
} finally {
  rmSync(out, { recursive: true, force: true });
}
