import { describe, expect, it } from 'vitest';
import { firstLead } from '../support/api-client';
import { childrenOf, killServer, nodeChildren, stillRunning } from '../support/faults';
import { testFolder, testServer } from '../support/scratch';

function taskProcesses(server: { pid: number }) {
  const web = nodeChildren(server).find(({ command }) => / web /.test(command))!;
  return childrenOf(web.pid).map(({ pid }) => pid);
}

describe('a server whose task process is stuck', () => {
  it('still lets a reviewer work, and recovers when that process dies', async () => {
    const data = testFolder();
    const server = await testServer({ data, env: { FAULTLINE_TASK_PROCESSES: '1' } });
    const lead = await firstLead(server);
    const { slug: project } = await lead.call('POST /demo-projects', {});
    const [stuck] = taskProcesses(server);
    process.kill(stuck!, 'SIGSTOP');

    const agreement = () => lead.call('GET /projects/{project}/agreement', { project });
    const waiting = agreement().catch((error: Error) => error.message);
    try {
      await lead.call('POST /projects/{project}/claims', { project });
      const page = await fetch(`${server.url}/p/${project}/review`, {
        headers: { cookie: lead.cookie },
      });
      expect(page.status).toBe(200);
      await page.text();
    } finally {
      process.kill(stuck!, 'SIGKILL');
    }
    expect(await waiting).toMatch(/^The process doing this ended/);
    expect((await agreement()).pairs).toBeGreaterThan(0);

    const children = taskProcesses(server);
    expect(children).toHaveLength(1);
    killServer(server);
    await expect.poll(() => stillRunning(children), { timeout: 30_000 }).toEqual([]);
    // Starting and stopping again is what ends the Postgres that the killed server left.
    await (await testServer({ data })).stop();
  });
});
