import type { Part, Step } from '../trace/step';
import { isPromptPart, stripTerminalCodes } from '../trace/text';

/** Errors open or close an output, so only this much of each end of a huge one is read. */
const SCAN_LENGTH = 20_000;
/** A line such as "Error: no such user" is a report only this near the start of an output. */
const OPENING_LENGTH = 300;

const STATUS_WORDS =
  'Bad Request|Unauthori[sz]ed|Forbidden|(?:Page |File )?Not Found|Method Not Allowed|' +
  'Too Many Requests|Internal Server Error|Bad Gateway|Service Unavailable|Gateway Time-?out';

/**
 * What programs print and people do not say. Each is tied to the start or the end of a line, which
 * leaves out sentences about an error, and source code that raises one.
 */
const PRINTED = [
  // Stack traces: Python, the JVM and JavaScript, Go and Rust.
  /Traceback \(most recent call last\):\s+File "/,
  /(?:Error|Exception)\b.{0,300}\r?\n[ \t]+at \S.{0,300}:\d+\)?\r?$/m,
  /^(?:panic: .{1,300}\s+goroutine \d|thread '.{1,80}' panicked at )/m,
  // HTTP statuses, as a response, a client or a page's title gives them.
  /^[< ]{0,2}HTTP\/[\d.]+ [45]\d\d\b/m,
  /^(?:#{1,6} |Title: |<title>)?(?:HTTP )?Error(?: code)?:? [45]\d\d(?:$|\r|<|:| -)/im,
  new RegExp(`^(?:#{1,6} |Title: |<title>)?[45]\\d\\d[ :|-]{1,3}(?:${STATUS_WORDS})\\W*$`, 'im'),
  /^[ \t]{0,12}(?:"(?:og:)?title": "|Title: |<title>)(?:404\W{1,3})?Page Not Found\b/im,
  // A browser's own page for an address that it could not load.
  /\bchrome-error:\/\/|\bnet::ERR_[A-Z_]+ at /,
  // Exit statuses.
  /^\W{0,2}(?:exit|return)[ _]?(?:code|status)[>:= ]{1,3}-?[1-9]\d*(?:$|[\r<\]]| \()/im,
  /\b(?:exited|finished|failed) with (?:\w+ )?(?:exit )?(?:code|status):? -?[1-9]\d*[.\])]*\r?$/im,
];

const EXCEPTION = /^(?:[a-z_][\w.]{0,80}\.)?[A-Z]\w{0,60}(?:Error|Exception): \S/m;

/** What is an error in a tool's output, but might be an example in what an agent writes. */
const RETURNED = [
  EXCEPTION,
  /^(?:\S{0,40}sh: .{1,200}(?:not found|No such file or directory|Permission denied)\r?$|fatal: )/m,
  /^(?:Segmentation fault|npm (?:ERR!|error) |make(?:\[\d+\])?: \*\*\* |FAILED \S+::|FAILED \(\w+=)/m,
  /^(?:curl: \(\d+\) |\S{1,200}:\d+(?::\d+)?: (?:fatal )?error: )/m,
  /(?<!\\)"(?:exit_?code|return_?code)": ?-?[1-9]/i,
];

const PRINTED_OR_RETURNED = [...PRINTED, ...RETURNED];

/** Every sign above holds one of these. Looking for them first spares most text a dozen searches. */
const ANY_SIGN =
  /error|err[_!]|exception|traceback|panic|[45]\d\d|not found|(?:code|status)\W{1,3}-?[1-9]|sh: |fatal: |segmentation|\*\*\*|failed |curl: /i;

/** An output whose first words say that it failed. */
const OPENING = [
  /^\s*(?:Observation:\s*)?(?:Error|Exception|Fatal)(?:[:.!] |:\r?\n| (?:executing|when|while) )/i,
  /^\s*(?:[\w-]+ ){1,3}encountered an error(?::| \w+ing\b)/,
  /^\s*\{\s*"error": ?(?:"[^"]|\{\s*"|true)/,
];

/** Some harnesses hand a tool's output to the model as a message from the user. */
const RELAYED_OUTPUT = /^\s*(?:Observation\b|exit ?code\b|<returncode>|Traceback \(|Error:)/i;
const QUOTED = /^ *```[^]*?^ *```|^>.*/gm;

/** What a harness writes around a command's output, with the status 1. */
const STATUS_ONE =
  /<returncode>1<\/returncode>|^\[?(?:(?:command|process) (?:exited|finished) with )?(?:exit )?code:? 1\]?$/im;
const OUTPUT_FRAME = /^\s*Observation:|<\/?output>|^Output:/gim;
const LONGEST_FRAME = 200;

/** Status 1 with no output is how grep, test and their like say "no", which is not a failure. */
function onlySaysNo(part: Part): boolean {
  if (!('text' in part) || part.text.length > LONGEST_FRAME) return false;
  const rest = part.text.replace(STATUS_ONE, '');
  return rest !== part.text && !rest.replace(OUTPUT_FRAME, '').trim();
}

function ends(text: string): string {
  if (text.length <= 2 * SCAN_LENGTH) return text;
  return `${text.slice(0, SCAN_LENGTH)}…\n…${text.slice(-SCAN_LENGTH)}`;
}

function partShowsError(role: Step['role'], part: Part): boolean {
  if (part.type !== 'tool_result' && part.type !== 'text') return false;
  if (onlySaysNo(part)) return false;
  if (part.type === 'tool_result' && part.isError) return true;
  if (isPromptPart(part)) return false;
  const text = stripTerminalCodes(ends(part.text));
  const isOutput =
    part.type === 'tool_result' ||
    role === 'tool' ||
    (role === 'user' && RELAYED_OUTPUT.test(text));
  // An error in a task or a policy is the subject of the run, and did not happen in it.
  if (!isOutput && role !== 'agent') return false;
  const own = isOutput ? text : text.replace(QUOTED, '');
  return (
    OPENING.some((sign) => sign.test(own.slice(0, OPENING_LENGTH))) ||
    (ANY_SIGN.test(own) &&
      (isOutput ? PRINTED_OR_RETURNED : PRINTED).some((sign) => sign.test(own)))
  );
}

/**
 * Whether the source flags the step as an error, or the step holds one: a stack trace, an HTTP
 * error, a failing exit status and the like. `step.error` is the flag alone, as it is part of a
 * run's id.
 */
export function showsError(step: Pick<Step, 'role' | 'error' | 'parts'>): boolean {
  // An importer flags every status but 0, so its flag adds nothing to a bare "no".
  const flagged = step.error && !step.parts.some(onlySaysNo);
  return flagged || step.parts.some((part) => partShowsError(step.role, part));
}

/** The line that names the error in a part that holds one, for a fold to keep in sight. */
export function errorLine(
  role: Step['role'],
  part: Part,
): { from: number; to: number } | undefined {
  if (!('text' in part) || !partShowsError(role, part)) return undefined;
  const lines = [...part.text.matchAll(/^.+$/gm)];
  // A stack trace names its cause last.
  const line =
    lines.findLast(([text]) => EXCEPTION.test(text)) ??
    lines.find(([text]) => PRINTED_OR_RETURNED.some((sign) => sign.test(text)));
  return line && { from: line.index, to: line.index + line[0].length };
}
