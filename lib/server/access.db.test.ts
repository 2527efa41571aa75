import { beforeAll, describe, expect, it } from 'vitest';
import { KNOWN_FIELDS } from '@/test/support/known-fields';
import { attempt, isRead } from '@/test/support/sample-input';
import { decisive, seedMember } from '@/test/support/seed';
import { smallCampaign } from '@/test/support/small-campaign';
import { ANONYMOUS, type Actor } from './platform/context';
import { db } from './platform/db';
import { ALL_OPERATIONS } from './serve/all-operations';

const WHO = ['anonymous', 'outsider', 'project token', 'annotator', 'adjudicator', 'lead'] as const;
type Who = (typeof WHO)[number];

/** Written out again here, so that a slip in the application's table fails this test. */
const ALLOWED: Record<string, readonly Who[]> = {
  public: WHO,
  signedIn: ['outsider', 'annotator', 'adjudicator', 'lead'],
  read: ['annotator', 'adjudicator', 'lead'],
  review: ['annotator'],
  readLabels: ['adjudicator', 'lead'],
  adjudicate: ['adjudicator'],
  curate: ['adjudicator', 'lead'],
  manage: ['lead'],
  ingest: ['lead', 'project token'],
};
const LEADS_ONLY = ['project.create', 'project.createDemo'];

let actors: Record<Who, Actor>;
let known: Record<string, unknown>;

beforeAll(async () => {
  const campaign = await smallCampaign();
  const { project, lead, a, b, judge, target } = campaign;
  await campaign.review(a, decisive(2));
  await campaign.review(b, decisive(6));
  actors = {
    anonymous: ANONYMOUS,
    outsider: await seedMember(project),
    'project token': { ...lead, token: { id: 'token', projectId: project.id } },
    annotator: a,
    adjudicator: judge,
    lead,
  };
  known = { ...KNOWN_FIELDS, ...target, user: (await seedMember(project, 'annotator')).id };
});

describe('every operation, as every kind of caller', () => {
  it.each(ALL_OPERATIONS.map((operation) => [operation.contract.id, operation] as const))(
    '%s admits exactly the roles of its permission',
    async (id, operation) => {
      const allowed = LEADS_ONLY.includes(id) ? ['lead'] : ALLOWED[operation.contract.permission]!;
      for (const who of WHO) {
        const entries = await db().auditEntry.count();
        const { code, text } = await attempt(operation, actors[who], known);
        const turnedAway =
          ['unauthenticated', 'forbidden'].includes(code) || /no project/.test(text);
        expect(turnedAway, `${who}: ${text.slice(0, 200)}`).toBe(!allowed.includes(who));

        const recorded = (await db().auditEntry.count()) > entries;
        if (turnedAway) expect(recorded, who).toBe(false);
        if (code === 'ok' && !isRead(operation)) expect(recorded, who).toBe(true);
      }
    },
  );

  it('has its own id and its own route', () => {
    const shape = (route: string) => route.replace(/\{\w+\}/g, '{}');
    const contracts = ALL_OPERATIONS.map((operation) => operation.contract);
    expect(new Set(contracts.map(({ id }) => id)).size).toBe(contracts.length);
    expect(new Set(contracts.map(({ route }) => shape(route))).size).toBe(contracts.length);
  });

  it('checks a project permission whenever its route names a project', () => {
    const unchecked = ALL_OPERATIONS.filter(
      ({ contract }) =>
        contract.route.includes('{project}') &&
        ['public', 'signedIn'].includes(contract.permission),
    );
    expect(unchecked.map(({ contract }) => contract.id)).toEqual([]);
  });

  it('lets a member with no particular role change nothing but their own place in the guideline', () => {
    const writes = ALL_OPERATIONS.filter(
      (each) => each.contract.permission === 'read' && !isRead(each),
    );
    expect(writes.map(({ contract }) => contract.route)).toEqual([
      'POST /projects/{project}/guideline/confirmation',
    ]);
  });
});
