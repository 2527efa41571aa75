// Runs the operator's command once. A trace reaches it on standard input and in no other way.
import { spawn } from 'node:child_process';
import type { Readable } from 'node:stream';
import { errorMessage } from '@/lib/core/errors';
import { rerunOutcomeSchema } from '@/lib/formats/release/replay-outcomes';
import { isObject, parseEmbedded } from '@/lib/formats/shared/values';

export type Reply =
  { outcome: 'succeeded' | 'failed' } | { outcome: 'error'; error: string; notFound?: boolean };

const KEPT_BYTES = 1_000_000;
const GRACE_SECONDS = 5;

/**
 * The command has a process group of its own, with a watcher in it. When descriptor 3 closes, as it
 * does even if Faultline is killed, the watcher ends the group. `cat` makes standard input a real
 * pipe: Node gives a socket, which cannot be opened as /dev/stdin.
 */
const WATCHED = `
  (trap '' TERM; read -r _ <&3; kill -s TERM 0; sleep ${GRACE_SECONDS}; kill -s KILL 0) >/dev/null 2>&1 &
  exec 3<&-
  cat 2>/dev/null | /bin/sh -c "$1"`;

/** An object on one line, or indented over several. */
const JSON_OBJECT = /^[ \t]*\{.*\}|^\{\r?\n(?:[ \t].*\r?\n)+\}/gm;

const lastLines = (text: string) =>
  text
    .trim()
    .slice(-300)
    .replace(/\s*\n\s*/g, ' | ');

/** The last outcome in what the command printed. */
export function readReply(output: string): Reply {
  const reply = (output.match(JSON_OBJECT) ?? [])
    .map((text) => parseEmbedded(text.trim()))
    .findLast((value) => isObject(value) && 'outcome' in value);
  if (!isObject(reply)) {
    const printed = output.trim() ? `It printed: ${lastLines(output)}` : 'It printed nothing.';
    return { outcome: 'error', error: `No line such as {"outcome": "succeeded"}. ${printed}` };
  }
  const succeeded = rerunOutcomeSchema.safeParse(reply.outcome).data;
  if (typeof succeeded === 'boolean') return { outcome: succeeded ? 'succeeded' : 'failed' };
  const error = `The outcome is neither succeeded nor failed: ${lastLines(JSON.stringify(reply))}`;
  return { outcome: 'error', error };
}

/** Reads a stream to its end, and keeps only the end. */
function endOf(stream: Readable): () => string {
  const chunks: Buffer[] = [];
  let bytes = 0;
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    bytes += chunk.length;
    while (bytes - (chunks[0]?.length ?? 0) >= KEPT_BYTES) bytes -= chunks.shift()?.length ?? 0;
  });
  return () => Buffer.concat(chunks).toString();
}

/** Resolves once the command has ended, with all that it started. After `signal` it is an error. */
export function runCommand(
  command: string,
  request: object,
  { seconds, signal }: { seconds: number; signal?: AbortSignal },
): Promise<Reply> {
  const child = spawn('/bin/sh', ['-c', WATCHED, 'sh', command], {
    detached: true,
    stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
  });
  const [stdout, stderr] = [endOf(child.stdout), endOf(child.stderr)];
  // A command need not read its input.
  child.stdin.on('error', () => undefined).end(`${JSON.stringify(request)}\n`);

  function killGroup(): void {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // It has ended already.
    }
  }
  let timer = setTimeout(() => stop(`Timed out after ${seconds} s.`), seconds * 1000);
  /** A process that left the group can hold the output open for ever. */
  function stopReadingAfter(seconds: number): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      killGroup();
      for (const stream of child.stdio) stream?.destroy();
    }, seconds * 1000);
  }
  let stopped: string | undefined;
  function stop(why: string): void {
    stopped ??= why;
    child.stdio[3]?.destroy();
    stopReadingAfter(GRACE_SECONDS);
  }
  const interrupt = () => stop('Stopped.');
  signal?.addEventListener('abort', interrupt);

  return new Promise<Reply>((resolve) => {
    const fail = (error: string, notFound?: boolean) =>
      resolve({ outcome: 'error', error: error.trim(), notFound });
    child.on('error', (error) => fail(errorMessage(error)));
    child.on('exit', () => {
      if (stopped) return;
      signal?.removeEventListener('abort', interrupt);
      killGroup();
      stopReadingAfter(GRACE_SECONDS);
    });
    child.on('close', (status, killedBy) => {
      if (stopped) killGroup();
      if (!stopped && status === 0) return resolve(readReply(stdout()));
      const why = stopped ?? (killedBy ? `Ended by ${killedBy}.` : `Exit status ${status}.`);
      // These are the shell's statuses for a command that it cannot start.
      fail(`${why} ${lastLines(stderr().trim() || stdout())}`, status === 126 || status === 127);
    });
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', interrupt);
  });
}
