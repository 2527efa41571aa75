import { ERROR_STATUS } from '@/lib/core/errors';
import { tokenActor } from '../../../platform/auth/credentials';
import { bodyChunks } from '../../../platform/http/requests';
import { jsonResponse, toRefusal } from '../../../platform/http/responses';
import { MESSAGES } from './messages';
import type { Encoding } from './read-request';
import { receiveSpans } from './receive-spans';

const PROTOBUF = 'application/x-protobuf';
const ENCODINGS = new Map<string | undefined, Encoding>([
  ['application/json', 'json'],
  [PROTOBUF, 'protobuf'],
]);

/** Answers an OTLP/HTTP export in the type that it came in. https://opentelemetry.io/docs/specs/otlp/ */
export async function serveOtlp(request: Request, project: string): Promise<Response> {
  const header = (name: string): string => request.headers.get(name) ?? '';
  const encoding = ENCODINGS.get(header('content-type').split(';')[0]?.trim().toLowerCase());

  function reply(status: number, body: object): Response {
    if (encoding !== 'protobuf') return jsonResponse(body, { status });
    const type = status === 200 ? MESSAGES.response : MESSAGES.failure;
    const bytes = Uint8Array.from(type.encode(body).finish());
    return new Response(bytes, { status, headers: { 'Content-Type': PROTOBUF } });
  }

  try {
    const actor = await tokenActor(header('authorization'));
    if (!encoding) return reply(415, { message: `Send ${PROTOBUF} or application/json.` });
    if (!/^(gzip|identity|)$/i.test(header('content-encoding'))) {
      return reply(415, { message: 'Compress with gzip, or not at all.' });
    }
    return reply(200, await receiveSpans(actor, { project, encoding }, bodyChunks(request)));
  } catch (error) {
    const { code, message } = toRefusal(error);
    // An exporter drops its spans on a 500 and sends them again on a 503.
    return reply(ERROR_STATUS[code === 'internal' ? 'unavailable' : code], { message });
  }
}
