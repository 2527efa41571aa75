import { z } from 'zod';
import type { Contract } from '@/lib/core/api/contract';
import type { Permission } from '@/lib/core/protocol/permissions';
import { authorize, checkCaller } from '../authorize';
import type { Actor, ProjectContext } from '../context';
import { db } from '../db';
import { operation, parseInput, type Operation } from '../operation';
import { noteSeen } from '../seen-runs';
import { isTooHeavy } from '../tasks/define-task';
import { projectVersion } from './project-version';
import { createResultStore, type ResultStore } from './result-store';

const MOST_BYTES = 64 * 2 ** 20;

// Next's bundles each have their own copy of this module.
const shared = globalThis as { faultlineResults?: ResultStore };
const resultFor = (shared.faultlineResults ??= createResultStore(MOST_BYTES));

type Step<C extends Contract, Output, Given = ProjectContext> = (
  ctx: Given,
  input: z.output<C['input']>,
) => Promise<Output>;

/** All that a kept result may depend on, besides its input. It cannot audit. */
export type Reader = Pick<ProjectContext, 'db' | 'project' | 'roles' | 'userId'>;

interface Keeping<C extends Contract> {
  /**
   * JSON that differs whenever the result could. By default it is the project's version. The web
   * process reads it on every call, so it must be cheap.
   */
  version?: Step<C, unknown, Reader>;
  /** What a write does on every call, such as unblinding. It commits before the result is sought. */
  write?: Step<C, void>;
}

/** The `version` of a result that also depends on the clock. It is kept until the minute ends. */
export async function projectThisMinute(reader: Reader): Promise<unknown> {
  return [await projectVersion(reader), Math.floor(Date.now() / 60_000)];
}

/**
 * An operation whose result is kept until its inputs change. The handler only reads. Every call is
 * checked as any other is, and a result goes only to the person for whom it was computed.
 */
export function keptOperation<C extends Contract & { permission: Permission }>(
  contract: C,
  handler: Step<C, z.input<C['output']>, Reader>,
  { version = projectVersion, write }: Keeping<C> = {},
): Operation<C> {
  type Plain = Contract & { permission: Permission };
  const writeFirst = write && operation<Plain>({ ...contract, output: z.void() }, write as never);
  const compute = operation<Plain>(
    write ? { ...contract, route: 'GET /' } : contract,
    handler as never,
    { taskName: write && `${contract.id}.result` },
  );

  async function call(actor: Actor, raw: Record<string, unknown>): Promise<unknown> {
    checkCaller(actor, contract);
    const input = parseInput(contract.input, raw);
    await writeFirst?.(actor, raw);
    const userId = actor.kind === 'user' ? actor.id : null;
    const membership = await authorize(db(), actor, String(input.project), contract.permission);
    const reader = { db: db(), userId, ...membership };
    const output = await resultFor({
      key: JSON.stringify([contract.id, userId, membership, input]),
      readVersion: async () => JSON.stringify(await version(reader, input as z.output<C['input']>)),
      compute: () => compute(actor, raw),
    });
    try {
      if (reader.project.exploratory) await noteSeen(reader, contract, input);
      return output;
    } catch (error) {
      // Many runs have just arrived. A task notes them with its own result.
      if (isTooHeavy(error)) return compute(actor, raw);
      throw error;
    }
  }
  return Object.assign(call, { contract }) as Operation<C>;
}
