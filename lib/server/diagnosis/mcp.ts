import { WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js';
import { isRefusal, Refusal } from '@/lib/core/errors';
import { createMcpServer, type RunSource } from '@/lib/eval/mcp/server';
import { tokenActor } from '../platform/auth/credentials';
import type { Actor } from '../platform/context';
import { readJson } from '../platform/http/requests';
import { errorResponse, toRefusal } from '../platform/http/responses';
import { defineTask } from '../platform/tasks/define-task';
import {
  getAgentBriefing,
  getAgentRun,
  listAgentRuns,
  submitAgentDiagnosis,
  takeAgentRun,
} from './agent-runs';

/** The SDK shows any error's message to the agent, so a fault is logged and put in general words. */
function refuse(error: unknown): never {
  throw toRefusal(error);
}

/** A project's runs, by way of the operations. It refuses a caller who may not use them. */
async function projectSource(actor: Actor, project: string): Promise<RunSource> {
  const { constraints, ...briefing } = await getAgentBriefing(actor, { project });

  async function open(id: string): ReturnType<RunSource['open']> {
    const on = { project, run: id };
    const { run, precedents, maySeeSuccess } = await getAgentRun(actor, on).catch(
      async (error: unknown) => {
        if (!isRefusal(error) || error.code !== 'would_unblind') throw error;
        await takeAgentRun(actor, on);
        return getAgentRun(actor, on);
      },
    );
    const success = () =>
      getAgentRun(actor, { ...on, withSuccess: true }).then((reply) => reply.success, refuse);
    return { run, constraints, aids: { precedents, ...(maySeeSuccess && { success }) } };
  }

  return {
    briefing: async () => briefing,
    open: (id) => open(id).catch(refuse),
    async list(query) {
      const { total, runs } = await listAgentRuns(actor, { project, ...query }).catch(refuse);
      return { total, runs: runs.map((run) => ({ ...run, outcome: run.outcome ?? undefined })) };
    },
    async submit(run, diagnosis) {
      const { method } = await submitAgentDiagnosis(actor, { project, run, diagnosis }).catch(
        refuse,
      );
      return `Your label is saved on the project's Diagnoses page, under "${method}".`;
    },
  };
}

interface McpRequest {
  project: string;
  url: string;
  method: string;
  headers: Record<string, string>;
  parsedBody: object;
}

/** The tools read and search whole runs, so the exchange as a whole is a task. */
const answerMcp = defineTask(
  'mcp',
  async (actor, { project, url, parsedBody, ...init }: McpRequest) => {
    const server = createMcpServer(await projectSource(actor, project));
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    const response = await transport
      .handleRequest(new Request(url, init), { parsedBody })
      .finally(() => server.close());
    const { status, headers } = response;
    return { status, headers: Object.fromEntries(headers), text: await response.text() };
  },
);

/** Answers one MCP request. Each has a server of its own, so any web process can take any of them. */
export async function serveMcp(request: Request, project: string): Promise<Response> {
  try {
    const actor = await tokenActor(request.headers.get('authorization') ?? '');
    if (actor.token?.purpose !== 'agent') {
      throw new Refusal(
        'forbidden',
        'This needs a token made under Diagnoses, on the tab "Your agent".',
      );
    }
    const { text, ...init } = await answerMcp(actor, {
      project,
      url: request.url,
      method: request.method,
      headers: Object.fromEntries(request.headers),
      parsedBody: await readJson(request),
    });
    return new Response(text || null, init);
  } catch (error) {
    return errorResponse(error);
  }
}
