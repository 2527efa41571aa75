// Heavy actions on a project. All but the release's download are in the bystander's own.
import { db } from '@/lib/server/platform/db';
import { addMember, type ApiClient } from '@/test/support/api-client';
import { decisive } from '@/test/support/seed';
import { toolSpan } from '@/test/support/spans';
import { openPage, PAGES } from '../support/pages';
import { check, issueToken, jobSucceeds, seedProject, type Action, type Scene } from './scene';

const TRACE_SPANS = 10_000;
const SPANS_A_BATCH = 2000;
const DIAGNOSED_RUNS = 500;
const RELEASED_RUNS = 300;

/** Throws if it is given the same figures twice running, as it would be from a stale result. */
function expectChanges(): (figures: object) => void {
  let last = '';
  return (figures) => {
    check(JSON.stringify(figures) !== last, 'The figures did not follow their inputs.');
    last = JSON.stringify(figures);
  };
}

async function excludeOneRun({ lead, project }: Scene): Promise<void> {
  const { digest } = await db().run.findFirstOrThrow({
    where: { projectId: project.id, state: 'agreed', finalVerdict: 'decisive' },
    orderBy: { id: 'asc' },
  });
  const input = { project: project.slug, run: digest, reason: 'To change the figures.' };
  await lead.call('PUT /projects/{project}/runs/{run}/exclusion', input);
}

const span: Action = async ({ lead, project, sized }) => {
  const send = await issueToken(lead, project.slug, 'live');
  let sent = 0;
  async function add(length: number): Promise<void> {
    const spans = Array.from({ length }, () => toolSpan('b'.repeat(32), ++sent));
    const reply = await send('otlp/v1/traces', { resourceSpans: [{ scopeSpans: [{ spans }] }] });
    check(!reply.includes('rejectedSpans'), reply);
  }
  while (sent < sized(TRACE_SPANS)) await add(sized(SPANS_A_BATCH));
  return async () => () => add(1);
};

const agreement: Action = async (scene) => {
  const { lead } = scene;
  const project = scene.project.slug;
  const partner = await addMember(lead, project, 'partner', ['annotator']);
  const changed = expectChanges();
  return async () => {
    // The queue starts with the runs that the bystander has reviewed, so this makes one more pair.
    const { assignment } = await partner.call('POST /projects/{project}/claims', { project });
    const review = { project, run: assignment?.view.run.id ?? '', answer: decisive(2) };
    await partner.call('POST /projects/{project}/runs/{run}/review', review);
    return async () => {
      await openPage(lead, project, PAGES.agreement);
      changed(await lead.call('GET /projects/{project}/agreement/overview', { project }));
    };
  };
};

const insights: Action = async ({ lead, project: { slug: project } }) => {
  const { modes } = await lead.call('GET /projects/{project}/modes', { project });
  return async (go) => {
    // Any change to a project ends all the results that are kept for it.
    const renamed = { project, modeId: modes[0]?.id ?? '', name: `Renamed ${go} times` };
    await lead.call('PATCH /projects/{project}/modes/{modeId}', renamed);
    return async () => {
      await openPage(lead, project, { ...PAGES.failureModes, proof: renamed.name });
      for (const name of ['starts', 'tasks', 'versions', 'shares'] as const) {
        await openPage(lead, project, PAGES[name]);
      }
    };
  };
};

/** Each go is a job on runs that have no diagnosis yet. */
const diagnosis: Action = async ({ lead, project, sized }) => {
  const [projectId, method] = [project.id, 'lifecycle'];
  return async () => {
    await db().diagnosis.deleteMany({ where: { projectId, method } });
    const rows = await db().run.findMany({
      where: { projectId },
      select: { digest: true },
      take: sized(DIAGNOSED_RUNS),
    });
    const input = { project: project.slug, methods: [method], runs: rows.map((row) => row.digest) };
    return async () => {
      const { job } = await lead.call('POST /projects/{project}/diagnoses', input);
      await jobSucceeds(lead, project.slug, job);
      const stored = await db().diagnosis.count({ where: { projectId, method, failed: false } });
      check(stored === rows.length, `Only ${stored} runs were diagnosed.`);
    };
  };
};

const accuracy: Action = async (scene) => {
  await db().$executeRaw`
    INSERT INTO "Diagnosis" ("projectId", "runId", method, verdict, step, label)
    SELECT "projectId", id, method, 'decisive', step, jsonb_build_object('origin', 'model',
      'source', method, 'verdict', 'decisive', 'steps', ARRAY[step], 'findings', '[]'::jsonb,
      'quotes', '[]'::jsonb)
    FROM "Run", generate_series(1, 3) n, concat('method-', n) method, abs(id * n % 5 + 1) step
    WHERE "projectId" = ${scene.project.id}`;
  await db().$executeRaw`ANALYZE "Diagnosis"`;
  const changed = expectChanges();
  return async () => {
    await excludeOneRun(scene);
    return async () => {
      const project = scene.project.slug;
      await openPage(scene.lead, project, {
        path: 'diagnoses/accuracy',
        proof: 'Paired differences',
      });
      changed(await scene.lead.call('GET /projects/{project}/accuracy', { project }));
    };
  };
};

async function bytesOf(sending: ReturnType<ApiClient['send']>): Promise<number> {
  const response = await sending;
  check(response.ok, `A download answered ${response.status}.`);
  let bytes = 0;
  await response.body?.pipeTo(new WritableStream({ write: (part) => void (bytes += part.length) }));
  return bytes;
}

const tableDownload: Action = async ({ lead, project }) => {
  const runs = await db().run.count({ where: { projectId: project.id } });
  return async () => async () => {
    const file = lead.send('GET /projects/{project}/runs-file', { project: project.slug });
    check((await bytesOf(file)) > runs * 32, 'The table lacks runs.');
  };
};

const releaseDownload: Action = async ({ lead, sized }) => {
  const size = { runs: sized(RELEASED_RUNS), annotators: 2, filler: 10_000 };
  const { slug: project } = await seedProject(lead, size);
  const { job } = await lead.call('POST /projects/{project}/releases', { project, name: 'v1' });
  await jobSucceeds(lead, project, job);
  const input = { project, release: 'v1', unblind: true };
  return async () => async () => {
    const file = lead.send('GET /projects/{project}/releases/{release}/download', input);
    check((await bytesOf(file)) > size.runs * 1000, 'The archive lacks runs.');
  };
};

/** Three reviewers reopens the finished runs. If time is left, two closes them again. */
const reviewerCount: Action = async ({ lead, project }) => {
  return async (go) => async () => {
    const policy = { reviewers: go % 2 ? 2 : 3 };
    const input = { project: project.slug, policy, holdLabels: false };
    const { effect } = await lead.call('PATCH /projects/{project}/policy', input);
    check(effect.reopened + effect.closed > 0, 'No run followed the change.');
  };
};

export const PROJECT_ACTIONS = {
  ...{ agreement, insights, diagnosis, accuracy, tableDownload, releaseDownload },
  ...{ reviewerCount, span },
};
