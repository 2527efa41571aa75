import { api, apiUrl } from '@/components/api/client';
import type { RunContext, StepBody, Success } from '@/lib/core/api/steps';
import type {
  Comparison,
  FindMode,
  FindResult,
  OutlineRow,
  Patterns,
} from '@/lib/core/reading/schemas';
import type { Step } from '@/lib/core/trace/step';

/** The server's operations on one run. */
export interface RunRequests {
  outline: (from: number) => Promise<OutlineRow[]>;
  bodies: (from: number, limit: number) => Promise<StepBody[]>;
  step: (step: number) => Promise<Step>;
  page: (step: number, part: number, page: number) => Promise<string>;
  find: (query: string, mode: FindMode) => Promise<FindResult>;
  patterns: () => Promise<Patterns>;
  context: () => Promise<RunContext>;
  successes: () => Promise<Success[]>;
  compare: (other: string) => Promise<Comparison>;
  imageUrl: (digest: string) => string;
}

export function imageUrl(project: string, digest: string): string {
  return apiUrl('GET /projects/{project}/images/{digest}', { project, digest });
}

export function runLink(project: string, run: string, step?: number): string {
  return `/p/${encodeURIComponent(project)}/runs/${run}${step ? `?step=${step}` : ''}`;
}

const RUN = 'GET /projects/{project}/runs/{run}';

export function runRequests(project: string, run: string): RunRequests {
  const on = { project, run };
  return {
    outline: async (from) => (await api(`${RUN}/outline`, { ...on, from })).items,
    bodies: async (from, limit) => (await api(`${RUN}/steps`, { ...on, from, limit })).items,
    step: (step) => api(`${RUN}/steps/{step}`, { ...on, step }),
    page: async (step, part, page) =>
      (await api(`${RUN}/steps/{step}/parts/{part}`, { ...on, step, part, page })).text,
    find: (query, mode) => api(`${RUN}/find`, { ...on, query, mode }),
    patterns: () => api(`${RUN}/patterns`, on),
    context: () => api(`${RUN}/context`, on),
    successes: async () => (await api(`${RUN}/successes`, on)).items,
    compare: (other) => api(`${RUN}/successes/{other}`, { ...on, other }),
    imageUrl: (digest) => imageUrl(project, digest),
  };
}
