import { pipeline } from 'node:stream/promises';

/** File names and labels come from other people, and must not be able to drive the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, ' ');
}

/** Prints progress or a warning to standard error. */
export function say(line: string): void {
  process.stderr.write(`${printable(line)}\n`);
}

/** Prints a command's result to standard output: `data` with `--json`, and otherwise the lines. */
export function printResult(flags: { json?: boolean }, data: unknown, ...lines: string[]): void {
  process.stdout.write(`${flags.json ? JSON.stringify(data) : lines.join('\n')}\n`);
}

/** Streams to standard output. It is not an error when a reader such as `head` stops early. */
export async function printStream(lines: AsyncIterable<Uint8Array | string>): Promise<void> {
  await pipeline(lines, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

/** A `say` that drops any line within `milliseconds` of the last one that it printed. */
export function sayAtMostEvery(milliseconds: number): (line: string) => void {
  let last = Date.now();
  return (line) => {
    if (Date.now() - last < milliseconds) return;
    last = Date.now();
    say(line);
  };
}
