import { isRefusal } from '@/lib/core/errors';
import { errorCode } from './system-error';

/** JavaScript's own errors name code, not data. Any other message may quote a trace or a secret. */
const SAFE_MESSAGES = ['TypeError', 'ReferenceError', 'RangeError'];

export function describeError(error: unknown): Record<string, unknown> {
  if (!(error instanceof Error)) return { type: typeof error };
  const showMessage =
    process.env.FAULTLINE_LOG_ERROR_MESSAGES === 'true' ||
    SAFE_MESSAGES.includes(error.name) ||
    (isRefusal(error) && error.code === 'unavailable');
  return {
    type: error.name,
    code: errorCode(error),
    message: showMessage ? error.message : undefined,
    stack: error.stack
      ?.replace(error.message, '')
      .split('\n')
      .filter((line) => /^\s+at /.test(line))
      .map((line) => line.trim()),
  };
}

const LEVELS = ['debug', 'info', 'warn', 'error'] as const;

type Fields = Record<string, unknown>;

// Not pino: Next either leaves it as a symlink, which cannot be packed, or fails to bundle it.
function writer(level: (typeof LEVELS)[number]) {
  return (fields: Fields, msg: string): void => {
    const least = LEVELS.findIndex((name) => name === (process.env.FAULTLINE_LOG_LEVEL || 'info'));
    if (LEVELS.indexOf(level) < least) return;
    const error = fields.error === undefined ? undefined : describeError(fields.error);
    const line = { time: new Date().toISOString(), level, pid: process.pid, msg, ...fields, error };
    process.stderr.write(`${JSON.stringify(line)}\n`);
  };
}

/** One JSON object a line, on standard error. Pass a failure as `{ error }`; never pass user text. */
export const log = {
  debug: writer('debug'),
  info: writer('info'),
  warn: writer('warn'),
  error: writer('error'),
};
