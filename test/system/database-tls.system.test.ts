import { execFileSync } from 'node:child_process';
import { chownSync, copyFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, inject, it, vi } from 'vitest';
import { checkExternalDatabase } from '@/lib/server/platform/database/check-external';
import { clusterPath } from '@/lib/server/platform/database/postgres/cluster';
import { withConnection } from '@/lib/server/platform/database/postgres/connect';
import {
  holdPrivatePostgres,
  type PrivatePostgres,
} from '@/lib/server/platform/database/postgres/private-postgres';
import { withAbsoluteFiles } from '@/lib/server/platform/database/postgres/settings';
import { firstLead } from '../support/api-client';
import { chats, expectJobToSucceed, PATIENT, startImport } from '../support/campaign';
import { scratchFolder } from '../support/processes';
import { testServer } from '../support/scratch';

describe('a Postgres that demands TLS, with a certificate for localhost from its own authority', () => {
  const folder = scratchFolder();
  const ca = path.join(folder, 'ca.crt');
  let postgres: PrivatePostgres;
  const at = (host: string, query: string) => `${postgres.url.replace('127.0.0.1', host)}?${query}`;
  const check = (query: string, host = 'localhost') => checkExternalDatabase(at(host, query));

  function makeCertificate(name: string, more = '') {
    const args = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2
      -subj /CN=${name} -keyout ${name}.key -out ${name}.crt ${more}`;
    execFileSync('openssl', args.trim().split(/\s+/), { cwd: folder, stdio: 'pipe' });
  }

  beforeAll(async () => {
    makeCertificate('ca');
    makeCertificate('stranger');
    makeCertificate('server', '-CA ca.crt -CAkey ca.key -addext subjectAltName=DNS:localhost');
    postgres = await holdPrivatePostgres(folder);
    const cluster = clusterPath(folder);
    const { uid, gid } = statSync(cluster);
    for (const file of ['server.crt', 'server.key']) {
      copyFileSync(path.join(folder, file), path.join(cluster, file));
      chownSync(path.join(cluster, file), uid, gid);
    }
    writeFileSync(path.join(cluster, 'pg_hba.conf'), 'hostssl all all all scram-sha-256\n');
    await postgres.session.query('ALTER SYSTEM SET ssl = on');
    await postgres.session.query('SELECT pg_reload_conf()');
    await vi.waitFor(() => check('sslmode=no-verify'), PATIENT);
  });
  afterAll(async () => {
    await postgres?.release();
    rmSync(folder, { recursive: true, force: true });
  });

  it.each([
    ['', /refuses this connection without TLS.*sslmode=verify-full/],
    ['sslmode=disable', /refuses this connection without TLS/],
    ['sslmode=require', /not trusted here.*sslrootcert=.*sslmode=no-verify/],
    ['sslmode=prefer', /not trusted here/],
    ['sslrootcert=system', /not trusted here/],
    ['sslmode=no-verify&sslrootcert=system', /not trusted here/],
    [`sslmode=require&sslrootcert=${folder}/stranger.crt`, /not trusted here/],
    [`sslmode=require&sslrootcert=${folder}/none.crt`, /none\.crt.*files that this user can read/],
  ])('says what to do about case %#', async (query, advice) => {
    await expect(check(query)).rejects.toThrow(advice);
  });

  it('checks the host name in every mode, and gives a way out that works', async () => {
    for (const mode of ['require', 'verify-ca', 'verify-full']) {
      await expect(check(`sslmode=${mode}&sslrootcert=${ca}`, '127.0.0.1')).rejects.toThrow(
        /another host name.*uselibpqcompat=true&sslmode=verify-ca&sslrootcert=/,
      );
    }
    const wayOut = 'uselibpqcompat=true&sslmode=verify-ca&sslrootcert=';
    await expect(check(wayOut + ca, '127.0.0.1')).resolves.toBeUndefined();
    await expect(check(`${wayOut}${folder}/stranger.crt`)).rejects.toThrow(/not trusted here/);
  });

  it('finds a certificate by a relative path from any folder', async () => {
    const url = withAbsoluteFiles(at('localhost', `sslrootcert=${path.relative('.', ca)}`));
    const file = new URL(url).searchParams.get('sslrootcert')!;
    expect(path.resolve('/elsewhere/deep/down/below', file)).toBe(ca);
    expect(withAbsoluteFiles(url)).toBe(url);
    await expect(withConnection(url, async () => 'connected')).resolves.toBe('connected');
  });

  it('serves from every process once it has the authority, with no warning from the driver', async () => {
    const DATABASE_URL = at('localhost', `sslmode=require&sslrootcert=${ca}`);
    const server = await testServer({ env: { DATABASE_URL } });
    const lead = await firstLead(server);
    const { slug: project } = await lead.call('POST /projects', { name: 'tls' });
    await expectJobToSucceed(lead, project, (await startImport(lead, project, chats(1))).job);
    expect((await lead.call('GET /projects/{project}/agreement', { project })).pairs).toBe(0);
    expect(server.log()).not.toMatch(/warning/i);
  });
});

it('says what to do when the address asks for TLS and the server has none', async () => {
  await expect(checkExternalDatabase(`${inject('postgresUrl')}?sslmode=require`)).rejects.toThrow(
    /offers none.*sslmode=disable/,
  );
});
