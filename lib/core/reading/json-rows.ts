import { parseTree, type Node } from 'jsonc-parser';
import { countLines } from './folding';

/** One line of a JSON tree. Nodes keep their offsets, so long numbers and repeated keys survive. */
export interface JsonRow {
  depth: number;
  /** A key, or an index in an array. */
  label: Node | number | undefined;
  value: Node;
  /** Its members follow on rows of their own. */
  branch: boolean;
}

/** A record this short reads faster on a line or two than with a row for each field. */
const INLINE_LENGTH = 128;
/** A value this long is prose, and gets a row of its own. */
const SENTENCE_LENGTH = 48;

/** The length of a value written on one line; more than fits when it has to take several. */
function inlineLength(node: Node): number {
  // A short container is shown as written, so one that holds an escape has to be opened up.
  if (node.type === 'string' && node.length > String(node.value).length + 2) return Infinity;
  if (!node.children) return node.length > SENTENCE_LENGTH ? Infinity : node.length;
  let length = 0;
  for (const child of node.children) {
    length += inlineLength(child) + 2;
    if (length > INLINE_LENGTH) break;
  }
  return length;
}

function isBranch(node: Node): boolean {
  return node.children !== undefined && inlineLength(node) > INLINE_LENGTH;
}

function addMembers(rows: JsonRow[], node: Node, depth: number): void {
  node.children?.forEach((child, index) => {
    const [label, value] = child.type === 'property' ? (child.children ?? []) : [index, child];
    if (!value) return;
    const branch = isBranch(value);
    rows.push({ depth, label, value, branch });
    if (branch) addMembers(rows, value, depth + 1);
  });
}

export function jsonRows(text: string): JsonRow[] {
  const root = parseTree(text);
  if (!root) return [];
  const rows: JsonRow[] = [];
  if (isBranch(root) || root.type === 'object') addMembers(rows, root, 0);
  return rows.length > 0 ? rows : [{ depth: 0, label: undefined, value: root, branch: false }];
}

export function countRowLines(rows: JsonRow[]): number {
  return rows.reduce(
    (lines, { value }) => lines + (value.type === 'string' ? countLines(String(value.value)) : 1),
    0,
  );
}

/** The rows that are not inside a closed branch. `closed` holds the branches' offsets. */
export function openRows(rows: JsonRow[], closed: ReadonlySet<number>): JsonRow[] {
  let hiddenUntil = -1;
  return rows.filter(({ value }) => {
    if (value.offset < hiddenUntil) return false;
    if (closed.has(value.offset)) hiddenUntil = value.offset + value.length;
    return true;
  });
}

export function keyOf(row: JsonRow): string {
  return typeof row.label === 'object' ? String(row.label.value) : '';
}

/** The old and new text of a file edit, as coding agents' tools name them. */
export function findEdit(rows: JsonRow[]): { before: JsonRow; after: JsonRow } | undefined {
  const named = (pattern: RegExp): JsonRow | undefined =>
    rows.find((row) => row.depth === 0 && row.value.type === 'string' && pattern.test(keyOf(row)));
  const before = named(/^old_?(?:str|string|text)$/i);
  const after = named(/^new_?(?:str|string|text)$/i);
  return before && after && { before, after };
}

/** The language of a string that holds code, from its key or from a file name beside it. */
export function languageOf(row: JsonRow, rows: JsonRow[]): string | undefined {
  const key = keyOf(row);
  if (/^(?:command|cmd|keystrokes)$/.test(key)) return 'bash';
  if (/^(?:code|script)$/.test(key)) return 'python';
  if (/^(?:sql|query)$/.test(key) && /^\s*(?:select|with)\s/i.test(row.value.value)) return 'sql';
  if (!/^(?:content|file_text)$/.test(key)) return undefined;
  const file = rows.find((other) => other.depth === 0 && /path$|^file$/i.test(keyOf(other)));
  return /\.(\w+)$/.exec(String(file?.value.value))?.[1];
}
