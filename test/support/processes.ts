import { execFile, spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

export type Env = Record<string, string | undefined>;

export const ENTRY = path.resolve(import.meta.dirname, '../../bin/faultline.mjs');
/** What a developer has set for their own installation must not reach a test's. */
const SETTING =
  /^(FAULTLINE_(?!POSTGRES_BIN|LOG_)|NEXTAUTH_|DATABASE_URL$|PORT$|NODE_ENV$|npm_lifecycle_event$)/;

export function environment(env: Env) {
  const inherited = Object.entries(process.env).filter(([name]) => !SETTING.test(name));
  return { ...Object.fromEntries(inherited), ...env } as NodeJS.ProcessEnv;
}

export function scratchFolder() {
  return mkdtempSync(path.join(tmpdir(), 'faultline-test-'));
}

/** Runs a command to its end. A failing status is returned, not thrown. */
export function faultline(args: string[], env: Env = {}, entry = ENTRY) {
  return runNode([entry, ...args], env);
}

export function runNode(args: string[], env: Env) {
  return new Promise<{ status: number | null; stdout: string; stderr: string }>((resolve) => {
    const options = { env: environment(env), maxBuffer: 2 ** 30 };
    const child = execFile(process.execPath, args, options, (_error, stdout, stderr) =>
      resolve({ status: child.exitCode, stdout, stderr }),
    );
  });
}

export function spawnFaultline(args: string[], env: Env = {}, entry = ENTRY) {
  return spawn(process.execPath, [entry, ...args], {
    env: environment(env),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
}
