const WINDOW = 400;

/** Only the start counts for these, since a file or page that merely mentions errors is not one. */
const OPENS_WITH_ERROR =
  /^\s*(?:<tool_use_error>|(?:error|fatal|exception)\b\s*(?:[:!-]|executing|occurred|while|when|in\b)|\w+ error:|\{\s*"error"\s*:\s*(?!null|false|""|\[\]|\{\}|\s))/i;
const OPENS_WITH_EXCEPTION = /^\s*[\w.]+(?:Error|Exception):/;
const FAILED_COMMAND =
  /^Traceback \(most recent call last\):|: command not found$|<returncode>-?[1-9]\d*<|^\[?(?:exit ?code|(?:process|command) (?:exited|finished|failed) with (?:exit )?(?:code|status)):? -?[1-9]|exited with Unix exit code: [1-9]/im;

/** Whether tool output reads as a failure. For sources that have no flag or exit code. */
export function looksLikeError(output: string): boolean {
  const start = output.slice(0, WINDOW);
  return (
    OPENS_WITH_ERROR.test(start) ||
    OPENS_WITH_EXCEPTION.test(start) ||
    FAILED_COMMAND.test(start) ||
    (output.length > WINDOW && FAILED_COMMAND.test(output.slice(-WINDOW)))
  );
}
