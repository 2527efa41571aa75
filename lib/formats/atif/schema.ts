import { z } from 'zod';
import { isObject, looseText } from '../shared/values';

function listOf<T extends z.ZodType>(item: T) {
  return z
    .array(item)
    .nullish()
    .transform((list) => list ?? []);
}

const anything = z.unknown().optional();

const referenceSchema = z.object({
  trajectory_id: looseText,
  trajectory_path: looseText,
  session_id: looseText,
});
export type Reference = z.infer<typeof referenceSchema>;

const stepSchema = z.object({
  step_id: looseText,
  source: z.string(),
  message: anything,
  model_name: looseText,
  reasoning_content: looseText,
  is_copied_context: anything,
  timestamp: anything,
  metrics: anything,
  tool_calls: listOf(
    z.object({ tool_call_id: looseText, function_name: looseText, arguments: anything }),
  ),
  observation: z
    .object({
      results: listOf(
        z.object({
          source_call_id: looseText,
          content: anything,
          extra: anything,
          subagent_trajectory_ref: listOf(referenceSchema),
        }),
      ),
    })
    .nullish(),
});
export type AtifStep = z.infer<typeof stepSchema>;

/** Versions 1.0 to 1.8 only add optional fields, so one schema reads them all. */
export const trajectorySchema = z.object({
  session_id: looseText,
  trajectory_id: looseText,
  continued_trajectory_ref: looseText,
  agent: z
    .object({
      name: looseText,
      version: looseText,
      model_name: looseText,
      tool_definitions: anything,
    })
    .nullish(),
  steps: z.array(stepSchema),
  subagent_trajectories: listOf(z.unknown()),
});
export type Trajectory = z.infer<typeof trajectorySchema>;

export function isAtif(record: unknown): boolean {
  const version = isObject(record) && record.schema_version;
  return typeof version === 'string' && version.startsWith('ATIF');
}

export function subAgentReferences(step: AtifStep): Reference[] {
  return step.observation?.results.flatMap((result) => result.subagent_trajectory_ref) ?? [];
}
