import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { chromium, type LaunchOptions } from '@playwright/test';

const NAMES = [
  'chromium-headless-shell',
  'chromium',
  'google-chrome',
  'google-chrome-stable',
  'chromium-browser',
];
const ON_MACOS = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';

function find(): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  return [...onPath, ON_MACOS, chromium.executablePath()].find(
    // Ubuntu's chromium-browser can be a stub that only says how to install the real one.
    (file) => existsSync(file) && spawnSync(file, ['--version']).status === 0,
  );
}

function install(): string {
  const playwright = createRequire(import.meta.url).resolve('@playwright/test/cli');
  const ways: [string, string[]][] = [[process.execPath, [playwright, 'install', 'chromium']]];
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    ways.unshift([
      'sh',
      ['-c', 'apt-get update; apt-get install -y --no-install-recommends chromium-headless-shell'],
    ]);
  }
  for (const [program, args] of ways) {
    try {
      const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
      execFileSync(program, args, { env, stdio: ['ignore', 2, 2] });
    } catch {
      continue;
    }
    const found = find();
    if (found) return found;
  }
  throw new Error('No Chromium was found or could be installed. Set CHROMIUM_PATH to one.');
}

/** For `chromium.launch`: the browser in CHROMIUM_PATH, else one on this machine, else a new one. */
export function chromiumOptions(): LaunchOptions {
  return {
    executablePath: (process.env.CHROMIUM_PATH ||= find() ?? install()),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
    ],
  };
}
