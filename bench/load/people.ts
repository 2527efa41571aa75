import { randomUUID } from 'node:crypto';
import type { Answer } from '@/lib/core/labels/answer';
import { seededRandom } from '@/lib/core/random';
import type { ApiClient } from '@/test/support/api-client';
import { openPage, PAGES } from '../support/pages';
import type { Tally } from './tally';

/** A review takes about this long here, a hundred times less than a real one. */
export const REVIEW_MS = 18_000;
const SAVES = 3;

export interface Person {
  client: ApiClient;
  email: string;
  project: string;
  tally: Tally;
}

function answer(step: number, shouldHave: string): Answer {
  const details = { failureClass: 'planning', confidence: 'medium' as const, findings: [] };
  return { verdict: 'decisive', steps: [step], shouldHave, ...details };
}

export async function annotate({ client, email, project, tally }: Person): Promise<void> {
  const random = seededRandom(email);
  const reviewed = new Set<string>();
  const think = (): Promise<void> => tally.pause(REVIEW_MS / (SAVES + 1), random);
  await tally.pause(REVIEW_MS * random(), () => 0.5);

  await tally.repeat(async () => {
    const claim = await tally.timed('claim', () =>
      client.call('POST /projects/{project}/claims', { project }),
    );
    if (!claim.assignment) throw new Error(`The queue ran dry: ${claim.empty?.reason}`);
    const run = claim.assignment.view.run.id;
    const target = { project, run };
    if (reviewed.has(run)) tally.givenTwice++;
    await tally.acknowledge({ kind: 'claim', email, subject: run, text: 'active' });
    await tally.timed('open', () => openPage(client, project, { path: 'review', proof: run }));
    await tally.timed('steps', () =>
      client.call('GET /projects/{project}/runs/{run}/steps', { ...target, from: 1, limit: 20 }),
    );
    await tally.timed('outline', () =>
      client.call('GET /projects/{project}/runs/{run}/outline', target),
    );

    const step = random() < 0.7 ? 4 : 1 + Math.floor(random() * 18);
    let baseVersion = claim.assignment.draftVersion;
    for (let save = 0; save < SAVES; save++) {
      await think();
      if (tally.over) return;
      const text = randomUUID();
      const draft = { ...target, draft: answer(step, text), baseVersion };
      const saved = await tally.timed('save', () =>
        client.call('PUT /projects/{project}/runs/{run}/draft', draft),
      );
      baseVersion = saved.version;
      await tally.acknowledge({ kind: 'draft', email, subject: run, text });
    }

    await think();
    if (tally.over) return;
    const text = randomUUID();
    const review = { ...target, answer: answer(step, text) };
    await tally.timed('submit', () =>
      client.call('POST /projects/{project}/runs/{run}/review', review),
    );
    await tally.acknowledge({ kind: 'review', email, subject: run, text });
    reviewed.add(run);
  });
}

export function adjudicate({ client, email, project, tally }: Person): Promise<void> {
  const random = seededRandom(email);
  return tally.repeat(async () => {
    const { dispute } = await tally.timed('claimDispute', () =>
      client.call('POST /projects/{project}/disputes/claims', { project }),
    );
    const run = dispute?.view.run.id;
    if (run) await tally.acknowledge({ kind: 'disputeClaim', email, subject: run, text: 'held' });
    await tally.pause(REVIEW_MS / 4, random);
    if (!run || tally.over) return;
    const text = randomUUID();
    const ruling = {
      project,
      run,
      answer: answer(4, text),
      rationale: text,
      compoundUpheld: false,
    };
    await tally.timed('rule', () =>
      client.call('POST /projects/{project}/runs/{run}/ruling', ruling),
    );
    await tally.acknowledge({ kind: 'ruling', email, subject: run, text });
  });
}

const LEAD_PAGES = [
  'dashboard',
  'runs',
  'runsFiltered',
  'failureModes',
  'tasks',
  'shares',
] as const;
const READING_MS = 2000;

/** A lead goes from page to page, with a short look at each. */
export function oversee({ client, email, project, tally }: Person): Promise<void> {
  const random = seededRandom(email);
  return tally.repeat(async () => {
    for (const name of LEAD_PAGES) {
      if (tally.over) return;
      await tally.timed(name, () => openPage(client, project, PAGES[name]));
      await tally.pause(READING_MS, random);
    }
  });
}
