/**
 * Installs Faultline outside the checkout as a user would, then serves, imports and releases.
 * With the argument `git` it installs the last commit from a git URL instead of a tarball. With
 * `unprivileged`, root installs it and `nobody` runs it, as in the Docker image.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { firstLead } from '../support/api-client';
import { scratchFolder } from '../support/processes';
import { startServer } from '../support/server';

const checkout = process.cwd();
const folder = scratchFolder();
const home = path.join(folder, 'home');
const unprivileged = process.argv.includes('unprivileged');
const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', [...args, '--loglevel=error'], { cwd, stdio: ['ignore', 2, 2] });

function pack(): string {
  npm(checkout, 'pack', '--pack-destination', folder);
  return path.join(folder, readdirSync(folder)[0]!);
}

/** A script that gives up root, if it has it, and then runs the installed command. */
function asNobody(entry: string): string {
  const script = path.join(folder, 'as-nobody.mjs');
  const lines = [
    `process.chdir(process.env.HOME = ${JSON.stringify(home)});`,
    'if (process.getuid() === 0) {',
    '  process.setgroups([]);',
    '  process.setgid(65534);',
    '  process.setuid(65534);',
    '}',
    `await import(${JSON.stringify(pathToFileURL(entry))});`,
  ];
  writeFileSync(script, lines.join('\n'));
  chmodSync(folder, 0o755);
  chmodSync(home, 0o777);
  return script;
}

async function use(entry: string) {
  const trace = path.join(folder, 'chat.json');
  const messages = [
    { role: 'user', content: 'Add 17 and 25.' },
    { role: 'assistant', content: 'The sum is 42.' },
  ];
  writeFileSync(trace, JSON.stringify({ messages, outcome: 'succeeded' }));

  const server = await startServer({ entry, data: path.join(home, 'data') });
  const run = async (...command: string[]) => {
    const { status, stdout, stderr } = await server.cli(...command);
    assert.equal(status, 0, stderr);
    return stdout;
  };
  try {
    const lead = await firstLead(server);
    const imported = await run('import', trace, '--project', 'trial', '--json');
    assert.equal(JSON.parse(imported).added, 1);
    assert.equal((await lead.call('GET /projects', {})).items[0]?.runs, 1);

    const page = await fetch(`${server.url}/p/trial/agreement`, {
      headers: { cookie: lead.cookie },
    });
    assert.equal(page.status, 200);
    const assets = new Set((await page.text()).match(/\/_next\/static\/[^"\\]+/g));
    assert.ok(assets.size > 0, 'The page names no script or style sheet.');
    for (const asset of assets) assert.equal((await fetch(server.url + asset)).status, 200, asset);

    const release = path.join(home, 'v1');
    await run('release', '--project', 'trial', '--name', 'v1', '--out', release);
    await run('verify', release);
    if (unprivileged) assert.notEqual(statSync(release).uid, 0);
    assert.doesNotMatch(server.log(), /"level":"error"/);
  } finally {
    await server.stop();
  }
}

try {
  const source = process.argv.includes('git') ? `git+${pathToFileURL(checkout)}` : pack();
  npm(
    folder,
    'install',
    '--global',
    '--install-links',
    '--prefer-offline',
    '--prefix',
    folder,
    source,
  );
  mkdirSync(home);
  const entry = path.join(folder, 'bin', 'faultline');
  await use(unprivileged ? asNobody(entry) : entry);
  console.log(`The installed package serves, imports and releases on Node ${process.version}.`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
