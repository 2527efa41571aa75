// The methods by which a project can diagnose runs: the built-in ones, and its own judges.
import { createHash } from 'node:crypto';
import { isRefusal, Refusal } from '@/lib/core/errors';
import type { Method } from '@/lib/eval/method';
import { findMethod, METHODS } from '@/lib/eval/methods/registry';
import { createModelClient, type ModelClient } from '@/lib/eval/model/client';
import { modelSettings, type ModelSettings } from '@/lib/eval/model/settings';
import { dataPath } from '../platform/data-folder';
import type { Db, Row } from '../platform/db';
import { judgeSettings, SERVER_ENDPOINT } from './endpoint-settings';

export interface ResolvedMethod {
  method: Method;
  /** Present only for a method that needs one. */
  model?: ModelClient;
  /** A judge's own prompt, for the briefing. */
  instructions?: string;
  /** It gets the grading on the runs where that is allowed. */
  withGrading: boolean;
}

export interface AvailableMethod {
  name: string;
  description: string;
  kind: 'judge' | 'built-in';
  needsModel: boolean;
  /** The name of the model that it would ask. */
  model?: string;
  /** Why it cannot be used now. */
  problem?: string;
}

/** Those that learn need labelled runs to train on, which an evaluation gives them. */
const BUILT_IN = METHODS.filter((method) => !method.learns);

/** The built-in methods that read the grading. */
const READ_GRADING = ['rules', 'reviewer'];

function serverSettings(name: string): ModelSettings {
  const settings = modelSettings({ label: SERVER_ENDPOINT.name });
  if (settings) return settings;
  throw new Refusal(
    'invalid',
    `"${name}" needs the model that FAULTLINE_MODEL_URL and FAULTLINE_MODEL_NAME name, and they ` +
      'are not set. Set up a judge instead.',
  );
}

/** The prompt's version covers the lead's own words, so a diagnosis records which it was given. */
export function judgeMethod({ name, instructions }: Row.Judge): Method {
  const reviewer = findMethod('reviewer');
  const own = createHash('sha256').update(instructions).digest('hex').slice(0, 8);
  const promptVersion = instructions ? `${reviewer.promptVersion}+${own}` : reviewer.promptVersion;
  return { ...reviewer, name, promptVersion };
}

/** Makes a method ready by its name. It sends nothing, and `signal` ends the model's requests. */
export async function resolveMethod(
  db: Db,
  projectId: number,
  name: string,
  signal?: AbortSignal,
): Promise<ResolvedMethod> {
  const client = (settings: ModelSettings): ModelClient =>
    createModelClient({ ...settings, cacheDir: dataPath('model-cache'), signal });
  const judge = await db.judge.findUnique({ where: { projectId_name: { projectId, name } } });
  if (judge) {
    return {
      method: judgeMethod(judge),
      model: client(await judgeSettings(db, judge)),
      instructions: judge.instructions || undefined,
      withGrading: judge.withGrading,
    };
  }
  const method = BUILT_IN.find((candidate) => candidate.name === name);
  if (!method) {
    const known = (await availableMethods(db, projectId)).map((each) => each.name).join(', ');
    throw new Refusal('invalid', `There is no method "${name}". The methods are: ${known}.`);
  }
  return {
    method,
    model: method.needsModel ? client(serverSettings(name)) : undefined,
    withGrading: READ_GRADING.includes(name),
  };
}

/** The model that some settings name, or why there are none. */
export async function modelOrProblem(
  settings: () => ModelSettings | Promise<ModelSettings>,
): Promise<Pick<AvailableMethod, 'model' | 'problem'>> {
  try {
    return { model: (await settings()).name };
  } catch (error) {
    if (!isRefusal(error)) throw error;
    return { problem: error.message };
  }
}

/** The project's judges, then the built-in methods. One with a `problem` cannot be used now. */
export async function availableMethods(db: Db, projectId: number): Promise<AvailableMethod[]> {
  const methods: AvailableMethod[] = [];
  for (const judge of await db.judge.findMany({ where: { projectId }, orderBy: { name: 'asc' } })) {
    methods.push({
      name: judge.name,
      description: `This project's judge, on ${judge.model}.`,
      kind: 'judge',
      needsModel: true,
      ...(await modelOrProblem(() => judgeSettings(db, judge))),
    });
  }
  for (const { name, description, needsModel = false } of BUILT_IN) {
    const model = needsModel ? await modelOrProblem(() => serverSettings(name)) : {};
    methods.push({ name, description, kind: 'built-in', needsModel, ...model });
  }
  return methods;
}
