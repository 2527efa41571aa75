import { genAiSpans, otlpExport } from '../../fixtures/formats/spans';
import { PASSWORD, signIn } from '../../support/api-client';
import { client, type Client } from '../client';
import { annotate } from './annotate';
import {
  bytesOf,
  CONSTRAINTS,
  FORMAT_FILES,
  jsonLines,
  labelTable,
  MASKED,
  range,
  refundRun,
} from './inputs';
import type { Files } from './inputs';

async function join(url: string, link: string, name: string) {
  const account = { name, email: `${name}@example.test`, password: PASSWORD };
  await client(url, {}).call(`POST /links/${link.split('/').at(-1)}`, { account });
  return client(url, { cookie: (await signIn(url, account.email)).cookie });
}

async function importFiles(lead: Client, files: Files, options: object = {}) {
  const { id } = await lead.call('POST ~/imports');
  for (const [path, content] of Object.entries(files)) {
    const route = `PUT ~/imports/${id}/files?${new URLSearchParams({ path })}`;
    await lead.call(route, new Blob([bytesOf(content)]));
  }
  await lead.finish((await lead.call(`POST ~/imports/${id}/start`, options)).job);
  return id;
}

/** Orders 0 to 19 arrive labelled, 20 to 39 are left to the team, and 40 to 51 succeeded. */
async function importRuns(lead: Client) {
  const runs = range(0, 52).map((n) => refundRun(n, n < 40 ? 'failed' : 'succeeded'));
  const first = await importFiles(lead, {
    'runs.jsonl': jsonLines(runs),
    'labels.csv': labelTable(range(0, 18), ['rater-1', 'rater-2']),
  });
  await importFiles(
    lead,
    { 'trusted.csv': labelTable([18, 19], ['rater-3']) },
    { labels: 'calibration' },
  );
  const { osworld, trail } = FORMAT_FILES;
  await importFiles(lead, { ...osworld, ...trail, ...FORMAT_FILES['who-and-when'] });

  const staged = await lead.call('POST ~/imports');
  const file = new Blob([jsonLines([refundRun(99, 'failed')])]);
  await lead.call(`PUT ~/imports/${staged.id}/files?path=later.jsonl`, file);
  await lead.finish((await lead.call(`POST ~/imports/${staged.id}/preview`)).job);
  return first;
}

async function writeRules(lead: Client) {
  const { guideline } = await lead.call('GET ~/guideline');
  const added = { id: 'unchecked', name: 'Did not check', description: 'Acts on a guess.' };
  const { classes } = guideline.taxonomy;
  await lead.call('POST ~/guideline', {
    baseVersion: guideline.version,
    text: '# Refunds\n\nMark the call, and not the error that answers it.',
    taxonomy: { ...guideline.taxonomy, classes: [...classes, { ...added, mapsTo: classes[0].id }] },
    note: 'Adds a class for refunds.',
  });
  await lead.call('PUT ~/constraints', { text: CONSTRAINTS.replace('Read', 'Open') });
  await lead.call('PUT ~/constraints', { text: CONSTRAINTS });
  return [added.id, classes[0].id];
}

async function sendLiveRuns(lead: Client, harness: Client) {
  for (const id of ['closed', 'open']) {
    await harness.call('POST ~/live-runs', { id, task: `Refund the ${id} order.` });
    await harness.call(`POST ~/live-runs/${id}/steps`, {
      steps: [
        { number: 1, role: 'user', text: `Refund the ${id} order.` },
        { number: 2, parts: [{ type: 'tool_call', name: 'refund', arguments: { id } }] },
        { number: 3, parts: [{ type: 'tool_result', text: 'Card declined', isError: true }] },
        { number: 4, text: 'The refund has been processed successfully.' },
      ],
    });
  }
  await harness.call('POST ~/otlp/v1/traces', otlpExport(genAiSpans));
  await lead.call('POST ~/live-watches', { ids: ['open'], unblind: true });
  await harness.call('POST ~/live-runs/closed/close', { outcome: 'failed' });
}

async function publish(lead: Client) {
  const exported = await (await lead.send('GET ~/replays/export')).text();
  const { replay } = JSON.parse(exported.split('\n')[0]!);
  const outcomes = ['succeeded', 'failed', 'succeeded'].map((outcome, at) => ({
    replay,
    attempt: at + 1,
    outcome,
  }));
  const { rejected } = await lead.call('POST ~/replays/outcomes', { text: jsonLines(outcomes) });
  if (rejected.length) throw new Error(`Outcomes were rejected: ${JSON.stringify(rejected)}`);

  const { job: scan } = await lead.call('POST ~/release-scans');
  await lead.finish(scan);
  const redact = { kinds: ['email'], texts: [MASKED.text] };
  for (const [seed, name] of ['first', 'second'].entries()) {
    const splits = { seed, validation: 10, test: 20 };
    const release = { name, notes: 'Invented refunds.', splits, redact };
    await lead.finish((await lead.call('POST ~/releases', release)).job);
  }
  const { items: methods } = await lead.call('GET ~/evaluation-methods');
  const method: string = methods[0].name;
  const evaluation = await lead.call('POST ~/evaluations', {
    release: 'second',
    methods: [method],
    split: 'all',
    predictions: { name: 'uploaded', text: jsonLines([{ run: 'order-1', step: 2 }]) },
  });
  await lead.finish(evaluation.job);
  return { scan: scan.id, evaluation: evaluation.id, method };
}

/** Uses every feature that stores something, on a new installation, through the API alone. */
export async function runCampaign({ url, setupUrl }: { url: string; setupUrl: string | null }) {
  const lead = await join(url, setupUrl!, 'lead');
  await lead.call('POST /projects', { name: 'Pilot' });
  const parts = ['findings', 'lifecycle', 'subgoals', 'criticalNodes', 'quality', 'correction'];
  const policy = { ...Object.fromEntries(parts.map((part) => [part, true])), autoQueue: false };
  await lead.call('PATCH ~/policy', { policy: { ...policy, consensus: true, checkShare: 0 } });

  const invite = (role: string, email?: string) =>
    lead.call('POST ~/invitations', { roles: [role], email });
  const member = async (name: string, role: string) => join(url, (await invite(role)).path, name);
  const a = await member('annotator-1', 'annotator');
  const b = await member('annotator-2', 'annotator');
  const judge = await member('adjudicator-1', 'adjudicator');
  await invite('annotator', 'invited@example.test');
  await lead.call(`POST ~/members/${(await b.call('GET /me')).id}/reset`);

  const personal = await lead.call('POST /me/tokens', { name: 'notebook' });
  const revoked = await lead.call('POST /me/tokens', { name: 'old notebook' });
  await lead.call(`DELETE /me/tokens/${revoked.id}`);
  const harness = await lead.call('POST ~/tokens', { name: 'harness' });

  const firstImport = await importRuns(lead);
  const { items: sources } = await lead.call('GET ~/sources');
  await lead.call(`PATCH ~/sources/${sources[0].id}`, { credit: 'Invented', licence: 'CC0-1.0' });
  const classes = await writeRules(lead);
  await sendLiveRuns(lead, client(url, { authorization: `Bearer ${harness.token}` }));

  const listed: { id: string; sourceId: string }[] = (await lead.call('GET ~/runs?limit=100'))
    .items;
  const order = (number: number) => listed.find((run) => run.sourceId === `order-${number}`)!.id;
  const unfinished = await annotate({ lead, a, b, judge }, order, classes);
  const published = await publish(lead);

  const { slug } = await lead.call('POST /projects', { name: 'Shelved' });
  await lead.call(`PATCH /projects/${slug}`, { archived: true });

  const tokens = { personal: personal.token, revoked: revoked.token, harness: harness.token };
  return { tokens, unfinished, runs: listed, order, firstImport, ...published };
}

export type Campaign = Awaited<ReturnType<typeof runCampaign>>;
