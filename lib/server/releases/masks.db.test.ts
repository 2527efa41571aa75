import { readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { buffer, text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { loadCorpus } from '@/lib/eval/corpus/load';
import { loadRuns } from '@/lib/formats';
import { verifyRelease } from '@/lib/formats/release/verify';
import { decodedRelease, plainText } from '@/test/support/decoded-release';
import { scratchFolder } from '@/test/support/release-input';
import { seedProject } from '@/test/support/seed';
import { startEvaluation } from '../evaluations';
import { storeRuns } from '../imports/store-runs';
import { OPERATOR } from '../platform/context';
import { db, transaction } from '../platform/db';
import { runJobNow } from '../serve/jobs';
import { exportReplays } from '.';
import * as releases from '.';
import { writeReleaseToFolder } from './cut-release';

const TEXTS = ['José Núñez', 'ProjectFalcon'];
const VALUES = [...TEXTS, 'jose@acme.example', 'carla.diaz'];
const REDACT = { kinds: ['email' as const], texts: TEXTS };

async function projectOf(from = 'test/fixtures/masks') {
  const project = await seedProject();
  const scope = { project: project.slug };
  const { runs } = await loadRuns([from]);
  const store = () => transaction((tx) => storeRuns(tx, project, runs));
  await store();
  return {
    ...{ scope, store, where: { projectId: project.id } },
    masks: async () => (await releases.previewRelease(OPERATOR, scope)).masks,
    async cut(name: string, redact = {}) {
      const { id, job } = await releases.cutRelease(OPERATOR, { ...scope, name, redact });
      expect(await runJobNow(job.id)).toMatchObject({ status: 'succeeded', error: null });
      const folder = await scratchFolder();
      const manifest = await writeReleaseToFolder(id, folder);
      return { id, folder, manifest, holding: await decodedRelease(folder) };
    },
  };
}

describe('masks', () => {
  it('carry over to each release until a lead removes one, and are never written down', async () => {
    const { scope, where, cut, masks } = await projectOf();
    const open = await cut('v0');
    for (const value of VALUES) expect(open.holding(value)).toContain('runs.jsonl');
    const [first, second] = [await cut('v1', REDACT), await cut('v2')];
    expect(VALUES.flatMap(first.holding)).toEqual([]);
    expect(second.manifest.dataDigest).toBe(first.manifest.dataDigest);

    const listed = await masks();
    for (const { id, origin, preview } of listed) {
      if (origin === 'kind' || preview?.startsWith('Proj'))
        await releases.removeMask(OPERATOR, { ...scope, mask: id });
    }
    const third = await cut('v3');
    expect(VALUES.filter((value) => third.holding(value).length === 0)).toEqual(['José Núñez']);

    const entries = await db().auditEntry.findMany({
      where,
      select: { action: true, detail: true },
    });
    expect(entries.filter(({ action }) => action === 'mask.remove')).toHaveLength(2);
    for (const value of VALUES) expect(JSON.stringify([entries, listed])).not.toContain(value);
  });

  it('belong to one project', async () => {
    const [ours, theirs] = [await projectOf(), await projectOf()];
    await theirs.cut('v1', REDACT);
    const [mask] = await theirs.masks();
    expect(await ours.masks()).toEqual([]);
    await expect(releases.removeMask(OPERATOR, { ...ours.scope, mask: mask!.id })).rejects.toThrow(
      /has no mask/,
    );
  });

  it('apply to the export of replays, whose ids stay the same', async () => {
    const { scope, cut } = await projectOf();
    const exported = async () => text((await exportReplays(OPERATOR, scope)).body);
    const before = await exported();
    await cut('v1', REDACT);
    const after = await exported();
    const found = (lines: string) =>
      VALUES.filter((value) => plainText(lines).includes(plainText(value)));
    expect([found(before).length, found(after)]).toEqual([3, []]);
    expect(after.match(/"replay":"[^"]+"/g)).toEqual(before.match(/"replay":"[^"]+"/g));
  });

  it('are counted by a scan, which says what a release would still hold', async () => {
    const { scope, cut } = await projectOf();
    const scan = async (more: object) => {
      const { job } = await releases.startReleaseScan(OPERATOR, { ...scope, ...more });
      await runJobNow(job.id);
      return releases.getReleaseScan(OPERATOR, { ...scope, job: job.id });
    };
    const notes = 'password="made-up-9"';
    expect((await scan({ notes })).unmasked).toEqual({ password: 1, email: 5 });
    await cut('v1', REDACT);
    const report = await scan({ notes, redact: { texts: ['MADE-UP-9'] } });
    expect(report.unmasked).toEqual({});
    expect(report.hits.filter((hit) => !hit.masked)).toMatchObject([{ kind: 'password' }]);
  });

  it('merge no runs when the release is imported, once or twice', async () => {
    const release = await (await projectOf()).cut('v1', REDACT);
    const copy = await projectOf(release.folder);
    await copy.store();
    const runs = await db().run.findMany({ where: copy.where, orderBy: { sourceId: 'asc' } });
    expect(runs.map((run) => `${run.sourceId}:${run.finalStep}`).join(' ')).toBe(
      'c1:2 c2:3 c3:2 s1:2 s2:2 s3:2',
    );
  });
});

it('gives out a zip archive that can be verified and evaluated as it is', async () => {
  const { scope, cut } = await projectOf();
  const { manifest } = await cut('v1');
  const zip = path.join(await scratchFolder(), 'v1.zip');
  const { body } = await releases.downloadRelease(OPERATOR, { ...scope, release: 'v1' });
  await writeFile(zip, await buffer(body));
  expect((await verifyRelease(zip)).problems).toEqual([]);
  expect((await loadCorpus([zip])).corpus.release).toEqual({ name: 'v1', digest: manifest.digest });

  const bytes = await readFile(zip);
  bytes[bytes.indexOf('/runs.jsonl') + 100]! ^= 1;
  await writeFile(zip, bytes);
  expect((await verifyRelease(zip)).problems).toMatchObject([{ path: 'runs.jsonl' }]);
  await writeFile(zip, bytes.subarray(0, 5000));
  await expect(verifyRelease(zip)).rejects.toThrow(/not a folder or a whole zip archive/);
});

it('serves and evaluates nothing of a withdrawn release, for good', async () => {
  const { scope, where, cut } = await projectOf();
  const { id, manifest } = await cut('v1');
  const target = { ...scope, release: 'v1' };
  const queued = await startEvaluation(OPERATOR, { ...target, methods: ['first-error'] });
  await releases.withdrawRelease(OPERATOR, { ...target, reason: 'It names ProjectFalcon.' });
  await releases.withdrawRelease(OPERATOR, target);

  expect((await runJobNow(queued.job.id)).error).toMatch(/was withdrawn/);
  for (const refused of [
    () => releases.downloadRelease(OPERATOR, target),
    () => releases.downloadRelease(OPERATOR, { ...target, path: 'runs.jsonl' }),
    () => releases.compareReleases(OPERATOR, { ...scope, from: 'v1', to: 'v1' }),
    () => startEvaluation(OPERATOR, { ...target, methods: ['first-error'] }),
    async () => writeReleaseToFolder(id, await scratchFolder()),
  ]) {
    await expect(refused()).rejects.toThrow(/was withdrawn/);
  }
  expect((await releases.listReleases(OPERATOR, scope)).items).toMatchObject([
    { withdrawnAt: expect.any(String), withdrawalReason: 'It names ProjectFalcon.' },
  ]);
  const entry = await db().auditEntry.findFirst({
    where: { ...where, action: 'release.withdraw' },
    orderBy: { id: 'asc' },
  });
  expect(entry?.detail).toEqual({ name: 'v1', digest: manifest.digest });
  await expect(db().release.update({ where: { id }, data: { withdrawnAt: null } })).rejects.toThrow(
    /cannot be changed/,
  );
  await expect(cut('v1')).rejects.toThrow(/already a release/);
  expect((await cut('v2')).manifest.dataDigest).toBe(manifest.dataDigest);
});
