import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { signIn } from '../support/api-client';
import { client } from './client';

/** Runs a command of the version that is being pinned or checked. */
export type Cli = (
  ...args: string[]
) => Promise<{ status: number | null; stdout: string; stderr: string }>;

export const PINS = readdirSync(import.meta.dirname)
  .filter((name) => /^v\d+$/.test(name))
  .map((name) => {
    const folder = path.join(import.meta.dirname, name);
    const json = (file: string) => JSON.parse(readFileSync(path.join(folder, file), 'utf8'));
    return { name, folder, json };
  });

const parseLines = (text: string) =>
  text
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

export async function signInAs(url: string, name: string) {
  return client(url, { cookie: (await signIn(url, `${name}@example.test`)).cookie });
}

async function succeed(cli: Cli, args: string[]) {
  const { status, stdout, stderr } = await cli(...args);
  if (status !== 0) throw new Error(`faultline ${args.join(' ')} ended with ${status}:\n${stderr}`);
  return stdout;
}

/** The JSON lines that a command prints. In `line`, PIN and OUT stand for those folders. */
export async function commandOutput(cli: Cli, line: string, pin: string, out: string) {
  const args = line.split(' ').map((word) => word.replace(/^PIN/, pin).replace(/^OUT/, out));
  const printed = await succeed(cli, args);
  return parseLines(printed.replaceAll(pin, 'PIN').replaceAll(out, 'OUT'));
}

/** The help of every command, which is where its arguments and flags are declared. */
export async function helpTexts(cli: Cli, names?: string[]) {
  const overview = (await succeed(cli, ['--help'])).split('\nCommands:')[1] ?? '';
  const listed = [...overview.matchAll(/^ {2}([a-z][\w-]*)/gm)].map(([, name = '']) => name);
  const texts: Record<string, string> = {};
  for (const name of listed.filter((one) => one !== 'help' && (names?.includes(one) ?? true))) {
    texts[name] = await succeed(cli, [name, '--help']);
  }
  return texts;
}

export async function runIds(cli: Cli, folder: string) {
  const runs = parseLines(await succeed(cli, ['convert', folder]));
  return runs.map(({ id, sourceId }) => ({ id, sourceId }));
}

/** The saved model's answer on runs of tasks that it has not seen. */
export async function predictions(cli: Cli, pin: string, out: string) {
  const line = 'eval PIN/unseen --model PIN/model.json --out OUT/scored --json';
  await commandOutput(cli, line, pin, out);
  const file = path.join(out, 'scored', 'predictions', 'trained.jsonl');
  return parseLines(readFileSync(file, 'utf8'));
}

/** Makes the reads in order, each as the member that it names. */
export async function answers<Read extends { as: string; path: string }>(
  url: string,
  reads: Read[],
) {
  const members = new Map<string, ReturnType<typeof client>>();
  const found = [];
  for (const read of reads) {
    if (!members.has(read.as)) members.set(read.as, await signInAs(url, read.as));
    found.push({ ...read, ...(await members.get(read.as)!.read(read.path)) });
  }
  return found;
}
