// The methods that a lead can score, and the options of an evaluation as `evaluate` takes them.
import * as contracts from '@/lib/core/api/evaluations';
import { checkedMethods, type EvaluateOptions } from '@/lib/eval/evaluation/evaluate';
import type { Method } from '@/lib/eval/method';
import { HEURISTICS } from '@/lib/eval/methods/heuristics';
import { findMethod, METHODS } from '@/lib/eval/methods/registry';
import { trainedMethods } from '@/lib/eval/methods/trained/methods';
import { createModelClient, type ModelClient } from '@/lib/eval/model/client';
import { modelSettings, type ModelSettings } from '@/lib/eval/model/settings';
import { judgeSettings, SERVER_ENDPOINT } from '../diagnosis/endpoint-settings';
import { projectBriefing } from '../diagnosis/method-input';
import { availableMethods, judgeMethod } from '../diagnosis/methods';
import { dataPath } from '../platform/data-folder';
import type { Db } from '../platform/db';
import { operation } from '../platform/operation';

const BY_DEFAULT = new Set([...HEURISTICS.map(({ name }) => name), 'trained', 'rules']);

export const listEvaluationMethods = operation(contracts.listEvaluationMethods, async (ctx) => {
  const model = modelSettings()?.name;
  const available = await availableMethods(ctx.db, ctx.project.id);
  const builtIn = METHODS.map(({ name, description, needsModel = false }) => ({
    name,
    description,
    needsModel,
    byDefault: BY_DEFAULT.has(name),
    model: needsModel ? model : undefined,
  }));
  const judges = available.filter(({ kind }) => kind === 'judge');
  return {
    model: model ?? null,
    items: [...judges.map((judge) => ({ ...judge, byDefault: false })), ...builtIn],
  };
});

/**
 * Refuses an unknown method, and one whose model is not set. Endpoints are the operator's alone:
 * nothing in a request can name a host or a key.
 */
export async function evaluateOptions(
  db: Db,
  projectId: number,
  options: contracts.EvaluationOptions,
  signal?: AbortSignal,
): Promise<EvaluateOptions> {
  const client = (settings: ModelSettings): ModelClient =>
    createModelClient({
      ...settings,
      cacheDir: dataPath('model-cache'),
      signal,
      budgetTokens: Math.min(options.budgetTokens ?? Infinity, settings.budgetTokens ?? Infinity),
    });
  const judges = await db.judge.findMany({ where: { projectId } });
  const trained = trainedMethods(options.encodings);

  // A judge gets no precedents here, since they are labels of runs that it may be scored on.
  async function methodCalled(name: string): Promise<Method> {
    const judge = judges.find((each) => each.name === name);
    if (!judge) return trained.find((each) => each.name === name) ?? findMethod(name);
    const model = client(await judgeSettings(db, judge));
    const briefing = await projectBriefing(db, projectId, judge.instructions || undefined);
    const description = `This project's judge, on ${judge.model}, under guideline version ${briefing.guidelineVersion}.`;
    return { ...judgeMethod(judge), description, own: { model, briefing } };
  }

  const methods = await Promise.all(options.methods.map(methodCalled));
  // Nothing is sent anywhere unless the lead chose a method that says it needs a model.
  const usesServers = methods.some(({ needsModel, own }) => needsModel && !own);
  const servers = usesServers ? modelSettings({ label: SERVER_ENDPOINT.name }) : null;
  const settings = {
    ...options,
    methods,
    model: servers ? client(servers) : undefined,
    ablations: [...new Set(options.ablations)],
    shuffle: options.shuffleLabels,
    leadTime: options.noLeadTime ? false : options.modelLeadTime || undefined,
    time: true,
  };
  return { ...settings, methods: checkedMethods(settings) };
}
