import type { z } from 'zod';
import { describeIssues } from './validation';

/** Each kind of refusal, with its HTTP status. */
export const ERROR_STATUS = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  /** Going on would end the caller's blindness; repeat the request with `unblind: true`. */
  would_unblind: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const;
export type ErrorCode = keyof typeof ERROR_STATUS;

/** A failure whose message names the cause and is fit to show to the user. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly details?: Record<string, unknown>,
  ) {
    super(message);
  }
}

/** Next hides a thrown error's message from the page, but passes on its digest. This starts a refusal's. */
export const REFUSAL_DIGEST = 'Refusal: ';

/**
 * Checks the name instead of using `instanceof`, since a bundle can hold more than one copy of the
 * class.
 */
export function isRefusal(error: unknown): error is Refusal {
  return error instanceof Error && error.name === 'Refusal';
}

function isSchemaError(error: unknown): error is z.ZodError {
  return error instanceof Error && error.name === 'ZodError';
}

export function errorMessage(error: unknown): string {
  // A schema error's own message is its issues as JSON.
  if (isSchemaError(error)) return describeIssues(error.issues);
  return error instanceof Error ? error.message : String(error);
}
