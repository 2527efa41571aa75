import { parseIfJson } from '../json';

/** `prose` is wrapped text that holds no Markdown; `terminal` is monospaced, with its colours. */
export type Form = 'markdown' | 'prose' | 'json' | 'diff' | 'terminal';

export interface Segment {
  form: Form;
  from: number;
  to: number;
}

const MARKDOWN_SIGN = /```|\*\*\S|^#{1,6} |^ *(?:[-*]|\d+\.) |`[^`\n]+`|\]\(|^\|.*\|$/m;
const DIFF_START = /^(?:diff --git |\*\*\* Begin Patch|--- .*\r?\n\+\+\+ |@@ -\d+(?:,\d+)? \+\d+)/m;
const JSON_TOKEN = /"(?:[^"\\\n]|\\.)*"|[[\]{}]/g;
const MOST_JSON_TRIES = 40;
const DEEPEST_JSON = 200;

/** Markdown parsers are quadratic in unmatched marks and recurse on nested quotes and lists. */
export function isSafeToParse(text: string): boolean {
  const marks = text.match(/[*_[\]`|~]/g)?.length ?? 0;
  return marks < 2500 && !/^[ \t]{0,200}(?:(?:>|[-*+] |\d+[.)] )[ \t]*){20}/m.test(text);
}

/** Where the JSON object or array that starts at `from` ends, if it is well formed. */
function jsonEnd(text: string, from: number): number | undefined {
  let depth = 0;
  for (const { 0: token, index } of text.slice(from).matchAll(JSON_TOKEN)) {
    if (token === '{' || token === '[') depth++;
    else if (token === '}' || token === ']') depth--;
    if (depth > DEEPEST_JSON) return undefined;
    if (depth > 0) continue;
    const to = from + index + 1;
    return parseIfJson(text.slice(from, to)) === undefined ? undefined : to;
  }
  return undefined;
}

/** JSON that stands on lines of its own, outside code fences. */
function jsonSegments(text: string): Segment[] {
  const segments: Segment[] = [];
  let [fenced, done, tries] = [false, 0, 0];
  for (const { 0: start, index: from } of text.matchAll(/^ *```|^[[{]/gm)) {
    if (from < done) continue;
    if (start.endsWith('`')) fenced = !fenced;
    else if (!fenced && tries++ < MOST_JSON_TRIES) {
      const to = jsonEnd(text, from);
      if (to === undefined || !/^[ \t\r]*(?:\n|$)/.test(text.slice(to, to + 40))) continue;
      segments.push({ form: 'json', from, to });
      done = to;
    }
  }
  return segments;
}

function textSegments(text: string, start: number, end: number, spoken: boolean): Segment[] {
  const stretch = text.slice(start, end);
  const body = stretch.replace(/^\s*\n/, '');
  const from = start + stretch.length - body.length;
  const to = from + body.trimEnd().length;
  if (to === from) return [];
  const diffAt = spoken && body.includes('```') ? -1 : body.search(DIFF_START);
  if (diffAt >= 0) {
    const lead = textSegments(text, from, from + diffAt, spoken);
    return [...lead, { form: 'diff', from: from + diffAt, to }];
  }
  if (!spoken || body.includes('\u001b[')) return [{ form: 'terminal', from, to }];
  return [{ form: MARKDOWN_SIGN.test(body) ? 'markdown' : 'prose', from, to }];
}

/** Splits a part into stretches of one natural form. `spoken` text comes from a person or a model. */
export function splitForms(text: string, spoken: boolean): Segment[] {
  const segments: Segment[] = [];
  let done = 0;
  for (const json of jsonSegments(text)) {
    segments.push(...textSegments(text, done, json.from, spoken), json);
    done = json.to;
  }
  return [...segments, ...textSegments(text, done, text.length, spoken)];
}

export function startsAsDiff(text: string): boolean {
  return text.search(DIFF_START) === 0;
}

/** The line's kind in a unified diff. */
export function diffLineKind(line: string): 'added' | 'removed' | 'heading' | 'same' {
  if (/^(?:diff --git |index \w+\.\.|\*\*\* |--- |\+\+\+ |@@(?: |$))/m.test(line)) return 'heading';
  if (line.startsWith('+')) return 'added';
  return line.startsWith('-') ? 'removed' : 'same';
}

/** The language of a call whose arguments are code rather than JSON. */
export function languageOfTool(name: string): string | undefined {
  if (/python|pyautogui/i.test(name)) return 'python';
  return /bash|shell|terminal/i.test(name) ? 'bash' : undefined;
}
