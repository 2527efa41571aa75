import type { z } from 'zod';
import { downloadSchema, type Contract, type Download } from '@/lib/core/api/contract';
import { errorMessage, Refusal } from '@/lib/core/errors';
import { isForDualReview, needsDualReview } from '@/lib/core/protocol/exploratory';
import type { Permission } from '@/lib/core/protocol/permissions';
import { storableData } from '@/lib/core/trace/text';
import { describeIssues } from '@/lib/core/validation';
import { writeAudit } from './audit';
import { checkCaller, authorize, authorizeWrite, requirePerson } from './authorize';
import type { Actor, Context, ProjectContext } from './context';
import { db, transaction, type Db } from './db';
import type { LockMode } from './project-lock';
import { noteSeen } from './seen-runs';
import { defineTask, inWebProcess, isTooHeavy } from './tasks/define-task';
import { openDownload, saveDownload, type SavedDownload } from './tasks/downloads';
import { QUICK_OPERATIONS } from './tasks/quick-operations';

type Handler<C extends Contract> = (
  ctx: C['permission'] extends Permission ? ProjectContext : Context,
  input: z.output<C['input']>,
) => Promise<z.input<C['output']>>;

export interface Operation<C extends Contract = Contract> {
  (
    actor: Actor,
    input: z.input<C['input']>,
    body?: Context['body'],
  ): Promise<z.output<C['output']>>;
  contract: C;
}

const DEADLOCK_TRIES = 3;

function parseInput(schema: z.ZodObject, raw: unknown): Record<string, unknown> {
  const parsed = schema.safeParse(storableData(raw));
  if (parsed.success) return parsed.data;
  const { issues } = parsed.error;
  throw new Refusal('invalid', describeIssues(issues), {
    issues: issues.slice(0, 50).map(({ path, message }) => ({ path: path.join('.'), message })),
  });
}

async function atomically<T>(work: (tx: Db) => Promise<T>): Promise<T> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await transaction(work);
    } catch (error) {
      if (attempt === DEADLOCK_TRIES || !/deadlock/i.test(errorMessage(error))) throw error;
    }
  }
}

type Call = (actor: Actor, raw: unknown, body?: Context['body']) => Promise<unknown>;

/** Has the web process hand an operation to a task process, unless it is known to be quick. */
function outsideWebProcess(contract: Contract, call: Call): Call {
  const downloads = contract.output === downloadSchema;
  const task = defineTask(contract.id, async (actor, raw: unknown) => {
    const output = await call(actor, raw);
    return downloads ? saveDownload(output as Download) : output;
  });
  return async (actor, raw, body) => {
    if (!inWebProcess() || QUICK_OPERATIONS.has(contract.id)) {
      try {
        return await call(actor, raw, body);
      } catch (error) {
        if (!isTooHeavy(error)) throw error;
      }
    }
    checkCaller(actor, contract);
    const output = await task(actor, raw);
    return downloads ? openDownload(output as SavedDownload) : output;
  };
}

/**
 * Binds a handler to its contract. The input is parsed and the permission checked first. A write
 * runs in one transaction with its audit entry. The output is parsed too, so a field that the
 * contract does not name cannot leave the server. A write that changes a project's rules asks to
 * hold the project's lock `alone`.
 */
export function operation<C extends Contract>(
  contract: C,
  handler: Handler<C>,
  { lock = 'shared' }: { lock?: LockMode } = {},
): Operation<C> {
  const { permission } = contract;
  const writes = !contract.route.startsWith('GET ');

  const call: Call = async (actor, raw, body) => {
    checkCaller(actor, contract);
    const input = parseInput(contract.input, raw);
    requirePerson(contract, raw);
    const userId = actor.kind === 'user' ? actor.id : null;

    const run = async (tx: Db): Promise<unknown> => {
      const membership =
        permission === 'public' || permission === 'signedIn'
          ? undefined
          : writes && !contract.upload
            ? await authorizeWrite(tx, actor, String(input.project), permission, lock)
            : await authorize(tx, actor, String(input.project), permission);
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
      const output = await handler(ctx as ProjectContext, input as z.output<C['input']>);
      if (writes && !audited) await audit();
      if (membership?.project.exploratory) await noteSeen(ctx as ProjectContext, contract, input);
      return contract.output.parse(output);
    };

    // An upload can take minutes, so it opens its own transaction once the bytes are in.
    return writes && !contract.upload ? atomically(run) : run(db());
  };
  return Object.assign(outsideWebProcess(contract, call), { contract }) as Operation<C>;
}
