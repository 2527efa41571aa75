import { describe, expect, inject, it } from 'vitest';
import { mostConnections } from '@/lib/server/platform/database/connection-budget';
import { withConnection } from '@/lib/server/platform/database/postgres/connect';
import { taskLimits } from '@/lib/server/platform/tasks/task-pool';
import { firstLead } from '../support/api-client';
import { PATIENT } from '../support/campaign';
import { createDatabase } from '../support/create-database';
import { killServer, stillRunning, taskProcesses } from '../support/faults';
import { testFolder, testServer } from '../support/scratch';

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

describe("a task's query", () => {
  it('has no parallel workers and a time limit, and ends when its process is killed', async () => {
    const DATABASE_URL = await createDatabase('migrated');
    const env = { DATABASE_URL, FAULTLINE_TASK_PROCESSES: '1', FAULTLINE_TASK_SECONDS: '599' };
    const server = await testServer({ env });
    const lead = await firstLead(server);
    const { slug: project } = await lead.call('POST /projects', { name: 'slow' });
    await withConnection(DATABASE_URL, async (client) => {
      await client.query(`CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
          PERFORM set_config('application_name', concat_ws(' ', 'lingering',
            current_setting('max_parallel_workers_per_gather'), current_setting('statement_timeout')), true);
          PERFORM pg_sleep(500);
          RETURN NEW;
        END $$;
        CREATE TRIGGER linger BEFORE INSERT ON "AccessLink" FOR EACH ROW EXECUTE FUNCTION linger()`);
      async function lingering() {
        const { rows } = await client.query(`SELECT application_name AS name FROM pg_stat_activity
          WHERE datname = current_database() AND application_name LIKE 'lingering%'`);
        return rows.map(({ name }) => name);
      }
      const reply = lead
        .call('POST /projects/{project}/invitations', { project, roles: ['annotator'] })
        .catch((error: Error) => error.message);
      await expect.poll(lingering, PATIENT).toEqual(['lingering 0 10min']);
      process.kill(taskProcesses(server)[0]!, 'SIGKILL');
      expect(await reply).toMatch(/^The process doing this ended/);
      await expect.poll(lingering, PATIENT).toEqual([]);
    });
  });
});

it('fits a server, a command and a second worker, in the private Postgres', async () => {
  const { rows } = await withConnection(inject('postgresUrl'), (client) =>
    client.query('SHOW max_connections'),
  );
  expect(mostConnections(taskLimits().processes) + 2 * 25).toBeLessThan(
    Number(rows[0].max_connections),
  );
});
