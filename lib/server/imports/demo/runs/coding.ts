import { Script, tool } from './script';

export const CODING = {
  taskCategory: 'coding',
  agent: 'demo-coder',
  model: 'demo-large',
  tools: [
    tool('bash', 'Run a shell command in the repository.', { command: 'string' }),
    tool('apply_patch', 'Apply a unified diff.', { patch: 'string' }),
  ],
};

export const red = (text: string): string => `\x1b[31m${text}\x1b[0m`;
export const green = (text: string): string => `\x1b[32m${text}\x1b[0m`;
export const yellow = (text: string): string => `\x1b[33m${text}\x1b[0m`;

export class CodingScript extends Script {
  constructor(task: string) {
    super(
      'coder',
      task,
      'You are a software engineer working in the repository at /repo. Make the smallest change that solves the task, run the tests, and finish with a summary of what you changed.',
    );
  }

  bash(thought: string, command: string, output: string | Error): number {
    return this.call(thought, 'bash', { command }, output);
  }

  /** `hunk` holds the diff's lines, each with its leading space, plus or minus. */
  patch(thought: string, file: string, line: number, hunk: string[]): number {
    const without = (sign: string): number => hunk.filter((row) => !row.startsWith(sign)).length;
    const range = `@@ -${line},${without('+')} +${line},${without('-')} @@`;
    const patch = [`--- a/${file}`, `+++ b/${file}`, range, ...hunk].join('\n');
    return this.call(thought, 'apply_patch', { patch }, `Patched ${file} (1 hunk).`);
  }
}
