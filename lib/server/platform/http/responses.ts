import { Readable } from 'node:stream';
import type { Download } from '@/lib/core/api/contract';
import { ERROR_STATUS, isRefusal, Refusal } from '@/lib/core/errors';
import { WARNINGS_HEADER } from '@/lib/core/openapi';
import { outageRefusal } from '../database/outage';
import { log } from '../log';

/** Proxies refuse a reply whose headers pass about 4 kB in all. */
const MOST_HEADER_BYTES = 1500;

export function jsonResponse(body: unknown, init: ResponseInit = {}): Response {
  return Response.json(body, {
    ...init,
    headers: { 'Cache-Control': 'no-store', ...init.headers },
  });
}

/** A header holds only ASCII, so any other character is written as a JSON escape. */
export function warningHeaders(warnings: string[]): Record<string, string> {
  if (warnings.length === 0) return {};
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const texts = warnings.map((text) => JSON.stringify(text).replace(/[^ -~]/g, escape));
  while (texts.length > 1 && texts.join().length > MOST_HEADER_BYTES) texts.pop();
  return { [WARNINGS_HEADER]: `[${texts.join()}]` };
}

/** An output that has `warnings` of its own keeps them, and the header alone carries these. */
export function withWarnings(body: unknown, warnings: string[]): unknown {
  const hasRoom = body && typeof body === 'object' && !Array.isArray(body) && !('warnings' in body);
  return hasRoom && warnings.length > 0 ? { ...body, warnings } : body;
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
export function errorResponse(error: unknown, warnings: string[] = []): Response {
  const { code, message, details } = toRefusal(error);
  const wait = details?.retryAfterSeconds;
  return jsonResponse(withWarnings({ error: { code, message, details } }, warnings), {
    status: ERROR_STATUS[code],
    headers: { ...(wait ? { 'Retry-After': String(wait) } : {}), ...warningHeaders(warnings) },
  });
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

export function downloadResponse(file: Download, warnings: string[] = []): Response {
  const bytes = Readable.from(file.body, { objectMode: false });
  return new Response(Readable.toWeb(bytes) as ReadableStream<Uint8Array>, {
    headers: {
      'Content-Type': file.mediaType,
      'Content-Disposition': disposition(file),
      'Content-Security-Policy': "default-src 'none'; sandbox",
      'X-Content-Type-Options': 'nosniff',
      'Cache-Control': file.inline ? 'private, max-age=86400' : 'no-store',
      ...(file.size !== undefined && { 'Content-Length': String(file.size) }),
      ...warningHeaders(warnings),
    },
  });
}

/** A large reply that a task wrote to a file. A browser shows it like any other reply. */
export function savedJsonResponse(file: Download): Response {
  const response = downloadResponse(file);
  response.headers.delete('Content-Disposition');
  return response;
}
