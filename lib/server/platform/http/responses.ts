import { Readable } from 'node:stream';
import type { Download } from '@/lib/core/api/contract';
import { ERROR_STATUS, isRefusal, Refusal } from '@/lib/core/errors';
import { log } from '../log';
import { outageRefusal } from '../outage';

export function jsonResponse(body: unknown, init: ResponseInit = {}): Response {
  return Response.json(body, {
    ...init,
    headers: { 'Cache-Control': 'no-store', ...init.headers },
  });
}

export function toRefusal(error: unknown): Refusal {
  if (isRefusal(error)) return error;
  const outage = outageRefusal(error);
  log.error({ error }, outage ? 'request met an outage' : 'request failed');
  return (
    outage ??
    new Refusal('internal', "Something failed on the server. The operator's log has more.")
  );
}

/** The one error shape: `{error: {code, message, details?}}`. */
export function errorResponse(error: unknown): Response {
  const { code, message, details } = toRefusal(error);
  const wait = details?.retryAfterSeconds;
  return jsonResponse(
    { error: { code, message, details } },
    { status: ERROR_STATUS[code], headers: wait ? { 'Retry-After': String(wait) } : {} },
  );
}

/** RFC 6266: a plain fallback, then the real name percent-encoded. */
function disposition({ fileName, inline }: Download): string {
  const plain = fileName.replace(/[^\w.-]+/g, '_');
  const encoded = encodeURIComponent(fileName.toWellFormed()).replace(
    /['()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
  return `${inline ? 'inline' : 'attachment'}; filename="${plain}"; filename*=UTF-8''${encoded}`;
}

export function downloadResponse(file: Download): Response {
  const bytes = Readable.from(file.body, { objectMode: false });
  return new Response(Readable.toWeb(bytes) as ReadableStream<Uint8Array>, {
    headers: {
      'Content-Type': file.mediaType,
      'Content-Disposition': disposition(file),
      'Content-Security-Policy': "default-src 'none'; sandbox",
      'X-Content-Type-Options': 'nosniff',
      'Cache-Control': file.inline ? 'private, max-age=86400' : 'no-store',
      ...(file.size !== undefined && { 'Content-Length': String(file.size) }),
    },
  });
}
