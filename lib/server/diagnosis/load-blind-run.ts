import { z } from 'zod';
import { toolSchema } from '@/lib/core/trace/run';
import type { Step } from '@/lib/core/trace/step';
import type { BlindRun } from '@/lib/eval/method';
import type { Db, Row } from '../platform/db';
import { eachStep } from '../steps/read-steps';

const toolsSchema = z.array(toolSchema).nullable();

/** A stored run as a method may see it: with no label, outcome or reference. */
export async function loadBlindRun(db: Db, run: Row.Run): Promise<BlindRun> {
  const steps: Step[] = [];
  for await (const step of eachStep(db, run.id)) steps.push(step);
  return { task: run.task, tools: toolsSchema.parse(run.tools) ?? undefined, steps };
}
