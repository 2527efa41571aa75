import { downloadSchema, type Download } from '@/lib/core/api/contract';
import { tokenActor } from '../auth/credentials';
import { checkCaller, requirePerson } from '../authorize';
import type { Actor } from '../context';
import type { Operation } from '../operation';
import { bodyChunks, matchRoute, readInput, refuseCrossSite } from './requests';
import {
  downloadResponse,
  errorResponse,
  jsonResponse,
  savedJsonResponse,
  warningHeaders,
  withWarnings,
} from './responses';
import { unknownFieldWarnings } from './unknown-fields';

/** Answers one request under /api/v1. `cookieActor` is asked only when there is no token. */
export async function serveApi(
  operations: Operation[],
  request: Request,
  cookieActor: () => Promise<Actor>,
): Promise<Response> {
  let warnings: string[] = [];
  try {
    const { pathname, searchParams } = new URL(request.url);
    const { operation, params } = matchRoute(operations, request.method, pathname);
    const { contract } = operation;

    const authorization = request.headers.get('authorization');
    if (!authorization) refuseCrossSite(request);
    const actor = authorization ? await tokenActor(authorization) : await cookieActor();
    checkCaller(actor, contract);

    const input = await readInput(contract, request, params);
    warnings = unknownFieldWarnings(contract, input, searchParams);
    for (const origin of searchParams.getAll('origin')) requirePerson(contract, { origin });
    const body = contract.upload ? bodyChunks(request) : undefined;
    // Warnings are added to the reply's body, which cannot be done to a file.
    const output = await operation(
      actor,
      input,
      body,
      warnings.length ? undefined : savedJsonResponse,
    );
    if (output instanceof Response) return output;
    return contract.output === downloadSchema
      ? downloadResponse(output as Download, warnings)
      : jsonResponse(withWarnings(output, warnings), { headers: warningHeaders(warnings) });
  } catch (error) {
    return errorResponse(error, warnings);
  }
}
