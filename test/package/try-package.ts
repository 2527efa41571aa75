/**
 * Installs Faultline outside the checkout as a user would, then imports a file and serves it.
 * With `git` as its argument it installs the last commit from a git URL instead of a tarball.
 */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { firstLead } from '../support/api-client';
import { scratchFolder } from '../support/processes';
import { startServer } from '../support/server';

const checkout = process.cwd();
const folder = scratchFolder();
const npm = (cwd: string, ...args: string[]) =>
  execFileSync('npm', [...args, '--loglevel=error'], { cwd, stdio: ['ignore', 2, 2] });

function pack(): string {
  npm(checkout, 'pack', '--pack-destination', folder);
  return path.join(folder, readdirSync(folder)[0]!);
}

async function use(entry: string) {
  const trace = path.join(folder, 'chat.json');
  const messages = [
    { role: 'user', content: 'Add 17 and 25.' },
    { role: 'assistant', content: 'The sum is 32.' },
  ];
  writeFileSync(trace, JSON.stringify({ messages }));

  const server = await startServer({ entry });
  try {
    const lead = await firstLead(server);
    const imported = await server.cli('import', trace, '--project', 'trial', '--json');
    assert.equal(imported.status, 0, imported.stderr);
    assert.equal(JSON.parse(imported.stdout).added, 1);
    assert.equal((await lead.call('GET /projects', {})).items[0]?.runs, 1);

    const page = await fetch(`${server.url}/p/trial/agreement`, {
      headers: { cookie: lead.cookie },
    });
    assert.equal(page.status, 200);
    const assets = new Set((await page.text()).match(/\/_next\/static\/[^"\\]+/g));
    assert.ok(assets.size > 0, 'The page names no script or style sheet.');
    for (const asset of assets) assert.equal((await fetch(server.url + asset)).status, 200, asset);
    assert.doesNotMatch(server.log(), /"level":"error"/);
  } finally {
    await server.stop();
  }
}

try {
  const source = process.argv[2] === 'git' ? `git+${pathToFileURL(checkout)}` : pack();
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
  await use(path.join(folder, 'bin', 'faultline'));
  console.log('The installed package imports and serves.');
} finally {
  rmSync(folder, { recursive: true, force: true });
}
