import type { z } from 'zod';
import { downloadSchema, type Contract, type Download } from '@/lib/core/api/contract';
import { Refusal } from '@/lib/core/errors';
import { isForDualReview, needsDualReview } from '@/lib/core/protocol/exploratory';
import type { Permission } from '@/lib/core/protocol/permissions';
import { storableData } from '@/lib/core/trace/text';
import { describeIssues } from '@/lib/core/validation';
import { atomically } from './atomically';
import { writeAudit } from './audit';
import { checkCaller, authorize, requirePerson } from './authorize';
import type { Actor, Context, ProjectContext } from './context';
import { db, type Db } from './db';
import { inTurn } from './large-change';
import { lockAlone } from './project-lock';
import { noteSeen } from './seen-runs';
import { defineTask, inWebProcess, isTooHeavy } from './tasks/define-task';
import { asFileIfLarge, openDownload, saveDownload } from './tasks/downloads';
import { QUICK_OPERATIONS } from './tasks/quick-operations';

/**
 * How a write stands to its project's other writes.
 * - `shared`: the rules hold until it commits.
 * - `turn`: it has the project's turn (see large-change.ts), and keeps no reviewer waiting unless it
 *   calls `lockAlone`. Only such a write may change the rules or record a large change.
 * - `alone`: the same, with `lockAlone` called first. It must be short in a project of any size.
 * - `none`: it waits for nothing, and the rules may change under it.
 */
type LockMode = 'shared' | 'turn' | 'alone' | 'none';

/** A reply, or a function that makes one once the transaction has committed. */
export type Reply<Output> = Output | (() => Promise<Output>);

type Handler<C extends Contract> = (
  ctx: C['permission'] extends Permission ? ProjectContext : Context,
  input: z.output<C['input']>,
) => Promise<Reply<z.input<C['output']>>>;

/** The API gives this. A task's large output then comes as the response that it makes of a file. */
type SendFile = (json: Download) => Response;

export interface Operation<C extends Contract = Contract> {
  (
    actor: Actor,
    input: z.input<C['input']>,
    body?: Context['body'],
    sendFile?: SendFile,
  ): Promise<z.output<C['output']>>;
  contract: C;
}

export function parseInput(schema: z.ZodObject, raw: unknown): Record<string, unknown> {
  const parsed = schema.safeParse(storableData(raw));
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  throw new Refusal('invalid', describeIssues(issues), {
    issues: issues.slice(0, 50).map(({ path, message }) => ({ path: path.join('.'), message })),
  });
}

type Call = (
  actor: Actor,
  raw: unknown,
  body?: Context['body'],
  sendFile?: SendFile,
) => Promise<unknown>;

const isRead = (contract: Contract): boolean => contract.route.startsWith('GET ');

interface AsTask {
  taskName?: string;
  /** Calls that have the same values in these fields go to the same task process. */
  seriesBy?: string[];
}

/** Has the web process hand an operation to a task process, unless it is known to be quick. */
function outsideWebProcess(contract: Contract, call: Call, asTask: AsTask): Call {
  const { taskName: name = contract.id, seriesBy } = asTask;
  const downloads = contract.output === downloadSchema;
  const task = defineTask(
    name,
    async (actor, [raw, forApi]: [unknown, boolean]) => {
      const output = await call(actor, raw);
      const file = downloads ? (output as Download) : forApi && asFileIfLarge(output);
      return file ? { saved: await saveDownload(file) } : { output };
    },
    ([raw]) => ({ series: seriesBy && JSON.stringify(raw, seriesBy), onlyReads: isRead(contract) }),
  );
  return async (actor, raw, body, sendFile) => {
    if (!inWebProcess() || QUICK_OPERATIONS.has(name)) {
      try {
        return await call(actor, raw, body);
      } catch (error) {
        if (!isTooHeavy(error)) throw error;
      }
    }
    checkCaller(actor, contract);
    const { saved, output } = await task(actor, [raw, sendFile !== undefined]);
    if (!saved) return output;
    return downloads ? openDownload(saved) : sendFile?.(openDownload(saved));
  };
}

/**
 * Binds a handler to its contract. The input is parsed and the permission checked first. A write
 * runs in one transaction with its audit entry. The output is parsed too, so a field that the
 * contract does not name cannot leave the server.
 */
export function operation<C extends Contract>(
  contract: C,
  handler: Handler<C>,
  { lock = 'shared', ...asTask }: { lock?: LockMode } & AsTask = {},
): Operation<C> {
  const { permission } = contract;
  const writes = !isRead(contract);
  // An upload can take minutes, so it opens its own transaction once the bytes are in.
  const inTransaction = writes && !contract.upload;

  const call: Call = async (actor, raw, body) => {
    checkCaller(actor, contract);
    const input = parseInput(contract.input, raw);
    requirePerson(contract, raw);
    const userId = actor.kind === 'user' ? actor.id : null;

    const check = (tx: Db, shareLock = false) =>
      permission === 'public' || permission === 'signedIn'
        ? undefined
        : authorize(tx, actor, String(input.project), permission, { shareLock });

    const run = async (tx: Db): Promise<() => Promise<unknown>> => {
      const membership = await check(tx, inTransaction && lock === 'shared');
      if (writes && membership?.project.archivedAt && !contract.whenArchived) {
        throw new Refusal('conflict', 'This project is archived. A lead can restore it.');
      }
      if (membership?.project.exploratory && isForDualReview(contract)) throw needsDualReview();
      let audited = false;
      const audit: Context['audit'] = (facts) => {
        audited = true;
        const projectId = membership?.project.id;
        return writeAudit(tx, { action: contract.id, projectId, userId, ...facts });
      };
      const ctx = { db: tx, actor, userId, audit, body, ...membership };
      if (lock === 'alone') await lockAlone(ctx as ProjectContext);
      const output = await handler(ctx as ProjectContext, input as z.output<C['input']>);
      if (writes && !audited) await audit();
      if (membership?.project.exploratory) await noteSeen(ctx as ProjectContext, contract, input);
      if (typeof output === 'function') {
        return async () => contract.output.parse(await (output as () => Promise<unknown>)());
      }
      const parsed = contract.output.parse(output);
      return async () => parsed;
    };
    const answer = async () => (await (inTransaction ? atomically(run) : run(db())))();

    // Someone who will be refused does not wait for the turn.
    const membership = (lock === 'turn' || lock === 'alone') && (await check(db()));
    return membership ? inTurn(membership.project.id, answer) : answer();
  };
  return Object.assign(outsideWebProcess(contract, call, asTask), { contract }) as Operation<C>;
}
