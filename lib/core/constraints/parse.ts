import {
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type Alias,
  type Document,
} from 'yaml';
import type { z } from 'zod';
import { errorMessage, Refusal } from '../errors';
import { describeFileIssue } from '../validation';
import { constraintSetSchema, NO_CONSTRAINTS, type ConstraintSet } from './language';
import { MOST_CONSTRAINTS_LENGTH, problemLine, type ConstraintProblem } from './problem';
import { tidy } from './tidy';

const MOST_NODES = 20_000;
const MOST_DEPTH = 30;
const MOST_PROBLEMS = 20;

export type Parsed =
  { set: ConstraintSet; problems?: undefined } | { set?: undefined; problems: ConstraintProblem[] };

/** Aliases can make a short text huge or circular. */
export function isTooBig(data: unknown): boolean {
  let nodes = 0;
  const exceeds = (node: unknown, depth: number): boolean =>
    ++nodes > MOST_NODES ||
    depth > MOST_DEPTH ||
    (typeof node === 'object' && Object.values(node ?? {}).some((one) => exceeds(one, depth + 1)));
  return exceeds(data, 0);
}

/** A problem is shown with its line and column, so only the innermost field needs naming. */
export function issueCause(issue: z.core.$ZodIssue): string {
  const field = issue.path.findLastIndex((part) => typeof part === 'string');
  const path = issue.code === 'custom' ? [] : issue.path.slice(field);
  return describeFileIssue({ ...issue, path }).replace(/\.$/, '');
}

/** Where the issue's node starts, or the nearest node around it that exists. */
function offsetOf(document: Document, issue: z.core.$ZodIssue, skip: number): number {
  for (let length = issue.path.length; length >= skip; length--) {
    const node = document.getIn(issue.path.slice(skip, length), true);
    if (!isNode(node)) continue;
    const stray =
      issue.code === 'unrecognized_keys' && isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && key.value === issue.keys[0])?.key
        : undefined;
    return (isNode(stray) ? stray : node).range?.[0] ?? 0;
  }
  return 0;
}

function unresolvedAlias(document: Document): Alias | undefined {
  const anchors = new Set<string | undefined>();
  let unresolved: Alias | undefined;
  visit(document, {
    Value: (_, node) => void anchors.add(node.anchor),
    Alias(_, alias) {
      if (!anchors.has(alias.source)) unresolved ??= alias;
    },
  });
  return unresolved;
}

/** As numbers, a zip code would lose its leading zero and a long id its last digits. */
function keepIdentifiers(document: Document): void {
  visit(document, {
    Scalar(_, node) {
      if (/^(?:0\d+|\d{16,})$/.test(node.source ?? '')) node.value = node.source;
    },
  });
}

/** Reads YAML or JSON: a whole file, or only the list of constraints. */
export function parseConstraints(given: string): Parsed {
  const whole = (cause: string): Parsed => ({ problems: [{ line: 1, column: 1, cause }] });
  if (given.length > MOST_CONSTRAINTS_LENGTH) return whole('The text is too long');
  const text = tidy(given);
  const lineCounter = new LineCounter();
  const at = (offset: number, cause: string): ConstraintProblem => {
    const { line, col } = lineCounter.linePos(offset);
    return { line: Math.max(line, 1), column: Math.max(col, 1), cause };
  };

  try {
    const document = parseDocument(text, { lineCounter, prettyErrors: false, logLevel: 'error' });
    const [broken] = [...document.errors, ...document.warnings];
    if (broken?.code === 'MULTIPLE_DOCS') {
      return { problems: [at(broken.pos[0], 'A second document starts here. Join the two')] };
    }
    if (broken) return { problems: [at(broken.pos[0], broken.message)] };
    const alias = unresolvedAlias(document);
    if (alias) {
      const cause = `Nothing above is marked &${alias.source}. Put text that starts with * in quotes`;
      return { problems: [at(alias.range?.[0] ?? 0, cause)] };
    }
    keepIdentifiers(document);
    const data: unknown = document.toJS({ maxAliasCount: 1000 });
    if (data === null) return { set: NO_CONSTRAINTS };
    if (isTooBig(data)) return whole('The constraints are too large or too deeply nested');

    const isList = Array.isArray(data);
    const parsed = constraintSetSchema.safeParse(isList ? { constraints: data } : data);
    if (parsed.success) return { set: parsed.data };
    const problems = parsed.error.issues
      .map((issue) => at(offsetOf(document, issue, isList ? 1 : 0), issueCause(issue)))
      .sort((a, b) => a.line - b.line || a.column - b.column);
    return { problems: problems.slice(0, MOST_PROBLEMS) };
  } catch (error) {
    return whole(errorMessage(error));
  }
}

/** The constraints in a text, or a refusal with each problem's place and cause. */
export function readConstraints(text = '', name = 'The constraints'): ConstraintSet {
  const { set, problems } = parseConstraints(text);
  if (set) return set;
  const lines = problems.map((problem) => `${name}, ${problemLine(problem)}`);
  throw new Refusal('invalid', lines.join('\n'), { problems });
}

/** A valid constraints text with more constraints at its end. Its comments are kept. */
export function appendConstraints(text: string, added: unknown[], comment: string): string {
  const document = parseDocument(tidy(text));
  const root: unknown = document.contents;
  if (!isMap(root) && !isSeq(root))
    Object.assign(document, { contents: document.createNode({ version: 1 }) });
  if (!isSeq(root) && !isSeq(document.get('constraints'))) {
    document.set('constraints', document.createNode([]));
  }
  const list = isSeq(root) ? root : document.get('constraints');
  if (!isSeq(list)) return text;
  list.flow = false;
  for (const constraint of added) {
    const node = document.createNode(constraint);
    list.add(
      Object.assign(node, { commentBefore: ` ${comment}`, spaceBefore: list.items.length > 0 }),
    );
  }
  return document.toString({ lineWidth: 100 });
}
