// Heavy actions on one run. Each has a project of its own, whose policy the bystander does not share.
import { OUTLINE_WINDOW } from '@/lib/core/reading/pages';
import { LIMITS } from '@/lib/formats/limits';
import { Prisma } from '@/lib/server/platform/db';
import { decisive } from '@/test/support/seed';
import { addLongRun, addRun, check, issueToken, sideProject, type Action } from './scene';

const CONSTRAINTS = 200;
const CONSTRAINED_STEPS = 10_000;
const QUOTES = 20;
/** With one character that takes two UTF-16 units, so that offsets have to be counted. */
const LINE = 'The order was packed and sent to the customer by the usual carrier, on time. 📦 ';

const evidence: Action = async ({ lead, sized }) => {
  const project = await sideProject(lead);
  const steps = sized(LIMITS.stepsInRun);
  return async () => {
    const input = { project: project.slug, run: await addLongRun(project, steps), unblind: true };
    return async () => {
      const found = await lead.call('POST /projects/{project}/runs/{run}/diagnosis', input);
      check(found.violations >= Math.floor(steps / 20), 'The evidence lacks the malformed calls.');
    };
  };
};

const assistedClaim: Action = async ({ lead, sized }) => {
  const side = await sideProject(lead, { assistShare: 1, assistMethod: 'constraints' });
  const project = side.slug;
  return async () => {
    const run = await addLongRun(side, sized(LIMITS.stepsInRun));
    return async () => {
      const { assignment } = await lead.call('POST /projects/{project}/claims', { project });
      check(assignment?.view.run.id === run, 'The claim gave another run.');
      check(assignment.suggestion?.findings.length, 'The suggestion has no findings.');
      const review = { project, run, answer: decisive(1) };
      await lead.call('POST /projects/{project}/runs/{run}/review', review);
    };
  };
};

const constraints: Action = async ({ lead, sized }) => {
  const project = await sideProject(lead);
  const run = await addLongRun(project, sized(CONSTRAINED_STEPS));
  return async (go) => {
    const rules = Array.from({ length: CONSTRAINTS }, (_, at) => ({
      id: `go-${go}-rule-${at}`,
      description: 'Leave some orders alone.',
      when: { call: 'get_order' },
      require: { not: { matches: { arg: 'order' }, pattern: `${String(at).padStart(3, '0')}$` } },
    }));
    const text = JSON.stringify({ version: 1, constraints: rules });
    const input = { project: project.slug, run, text, unblind: true };
    return async () => {
      const { log } = await lead.call('POST /projects/{project}/constraints/trials', input);
      const broken = log.some(({ constraint }) => constraint.startsWith(`go-${go}-`));
      check(broken, 'No new constraint was broken.');
    };
  };
};

/** Claims a run with a step near the largest size, reads it, and saves and submits quotes from it. */
const largeStep: Action = async ({ lead, sized }) => {
  const side = await sideProject(lead);
  const project = side.slug;
  const lines = sized(LIMITS.stepBytes / (Buffer.byteLength(LINE) + 1));
  const points = [...LINE].length;
  const evidence = Array.from({ length: QUOTES }, (_, at) => {
    const start = Math.floor((lines * at) / QUOTES) * points;
    return { quote: LINE, part: 0, start, end: start + points };
  });
  const answer = decisive(1, { findings: [{ step: 1, description: 'It repeats.', evidence }] });
  const parts = Prisma.sql`'[{"type":"text","text":"', repeat(${LINE}, ${lines}::int), '"}]'`;
  return async () => {
    const on = { project, run: await addRun(side, 1, parts) };
    return async () => {
      await lead.call('POST /projects/{project}/claims', { project });
      const step = { ...on, step: 1 };
      await lead.call('GET /projects/{project}/runs/{run}/steps/{step}/parts/{part}', {
        ...step,
        part: 0,
        page: 1,
      });
      const whole = await lead.send('GET /projects/{project}/runs/{run}/steps/{step}', step);
      check((await whole.arrayBuffer()).byteLength > lines * points, 'The step came cut short.');
      await lead.call('PUT /projects/{project}/runs/{run}/draft', { ...on, draft: answer });
      await lead.call('POST /projects/{project}/runs/{run}/review', { ...on, answer });
    };
  };
};

/** What the reader asks for when a long run's page opens, and a search in it. */
const longRunPage: Action = async ({ lead, sized }) => {
  const project = await sideProject(lead);
  const steps = sized(LIMITS.stepsInRun);
  return async () => {
    const on = { project: project.slug, run: await addLongRun(project, steps) };
    return async () => {
      await lead.call('GET /projects/{project}/runs/{run}/view', on);
      const windows = await Promise.all(
        Array.from({ length: Math.ceil(steps / OUTLINE_WINDOW) }, (_, at) =>
          lead.call('GET /projects/{project}/runs/{run}/outline', {
            ...on,
            from: at * OUTLINE_WINDOW + 1,
          }),
        ),
      );
      check(windows.flatMap(({ items }) => items).length === steps, 'The outline lacks steps.');
      await lead.call('GET /projects/{project}/runs/{run}/patterns', on);
      const search = { ...on, query: 'order_100007' };
      const { total } = await lead.call('GET /projects/{project}/runs/{run}/find', search);
      check(total > 0, 'The search found nothing.');
    };
  };
};

const mcp: Action = async ({ lead, sized }) => {
  const project = await sideProject(lead);
  const send = await issueToken(lead, project.slug, 'agent');
  return async () => {
    const run = await addLongRun(project, sized(LIMITS.stepsInRun));
    async function call(name: string, given: object, proof: string): Promise<void> {
      const params = { name, arguments: { run, ...given } };
      const text = await send('mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params });
      const answered = text.includes(proof) && !text.includes('"isError":true');
      check(answered, `${name} answered ${text.slice(0, 300)}`);
    }
    return async () => {
      await call('read_run', {}, 'Look up every order.');
      await call('find', { text: 'order_100007' }, 'packed and sent');
      await call('list_violations', {}, 'arguments-not-json');
    };
  };
};

export const RUN_ACTIONS = { evidence, assistedClaim, constraints, largeStep, longRunPage, mcp };
