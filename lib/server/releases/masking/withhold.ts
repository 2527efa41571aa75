import type { Label } from '@/lib/core/labels/label';
import { bytesOf } from '@/lib/formats/release/json-text';
import type { ReleaseEntry } from '../writer/input';
import { mapLabelText, textsOf } from './map-text';
import { decoded, folded, replaceSpans, spansOf, type Span } from './spellings';

/** Fewer words than this in a row, with no quotation marks, are more often a common phrase. */
const WORDS_IN_A_PASSAGE = 5;
/** A longer answer is a patch or an essay, whose single words give nothing away. */
const WORDS_IN_A_SHORT_ANSWER = 30;
const CHUNK_CHARACTERS = 65_536;

/** Scripts that are written without spaces count by the character. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, 'gu');
const QUOTED =
  /"[^"]+"|`[^`]+`|[“„][^“”]+[“”]|«[^»]+»|「[^」]+」|(?<![\p{L}\p{N}])['‘].+?['’](?![\p{L}\p{N}])/gu;
/** An id, a code, an amount or a date. */
const FIGURE = /(?=[\w.,:/@-]{0,80}\d)\w[\w.,:/@-]{1,80}\w/g;
const STEP_NUMBERS = /\bsteps? #?\d+(?:(?:, ?| and | or | to |[-–])\d+)*/gi;

interface Word {
  /** Without case, accents or escapes, which change as people quote. */
  key: string;
  span: Span;
}

function wordsOf(text: string): Word[] {
  const plain = folded(decoded(text));
  return [...plain.text.matchAll(WORD)].map(({ 0: key, index }) => ({
    key,
    span: plain.inOriginal([index, index + key.length]),
  }));
}

const phrase = (words: Word[]): string => ` ${words.map(({ key }) => key).join(' ')} `;

function windows(words: Word[], length: number): Word[][] {
  return words.slice(length - 1).map((_, index) => words.slice(index, index + length));
}

/** What would give a short answer away: the whole of it, and each name and number in it. */
function revealingParts(answer: string): Word[][] {
  const words = wordsOf(answer);
  if (words.length === 0 || words.length > WORDS_IN_A_SHORT_ANSWER) return [];
  const revealing = words.filter(({ span }, index) => {
    const word = answer.slice(...span);
    return /\d/.test(word) || (/^\p{Lu}./u.test(word) && (index > 0 || word.length > 3));
  });
  return [words, ...revealing.map((word) => [word])];
}

/** Each text on a line of its own, with a space on both sides of each word. */
function* spacedWords(texts: string[]): Generator<string> {
  let chunk = '';
  for (const text of texts) {
    for (const [word] of folded(decoded(text)).text.matchAll(WORD)) {
      chunk += ` ${word}`;
      if (chunk.length < CHUNK_CHARACTERS) continue;
      yield chunk;
      chunk = '';
    }
    chunk += ' \n';
  }
  yield chunk;
}

const isInside = ({ span }: Word, [start, end]: Span): boolean =>
  span[0] >= start && span[1] <= end;

/**
 * A function that replaces with "[…]" what a text takes from `originals`: a passage, anything in
 * quotation marks, or a figure. It also removes the `answers`, however short.
 */
function copiedPassageRemover(originals: string[], answers: string[]): (text: string) => string {
  // As bytes, a long run's words stay out of the heap.
  const known = bytesOf(spacedWords(originals));
  const inOriginals = (words: Word[]): boolean => words.length > 0 && known.includes(phrase(words));
  const parts = answers.flatMap(revealingParts);
  const answerPhrases = new Set(parts.map(phrase));
  const answerLengths = [...new Set(parts.map(({ length }) => length))];

  return (text) => {
    const words = wordsOf(text);
    const marked = [...spansOf(text, QUOTED), ...spansOf(text, FIGURE)].map((span) =>
      words.filter((word) => isInside(word, span)),
    );
    const answered = answerLengths.flatMap((length) => windows(words, length));
    // The number of a step is the label's own, even where the trace holds that number too.
    const steps = spansOf(text, STEP_NUMBERS);
    const namesSteps = (passage: Word[]): boolean =>
      passage.every((word) => steps.some((span) => isInside(word, span)));
    const copied = [
      ...[...windows(words, WORDS_IN_A_PASSAGE), ...marked].filter(inOriginals),
      ...answered.filter((passage) => answerPhrases.has(phrase(passage))),
    ];
    const spans = copied
      .filter((passage) => !namesSteps(passage))
      .map((passage): Span => [passage[0]?.span[0] ?? 0, passage.at(-1)?.span[1] ?? 0]);
    return replaceSpans(text, spans, () => '[…]');
  };
}

const ANSWERS = new Set(['reference', 'finalAnswer', 'expected', 'actual']);

/** Applies `change` to the final label, each review and each ruling. */
export function mapLabels(
  entry: ReleaseEntry,
  change: <T extends Label>(label: T) => T,
): ReleaseEntry {
  return {
    ...entry,
    final: entry.final && change(entry.final),
    reviews: entry.reviews.map(change),
    rulings: entry.rulings.map(change),
  };
}

/**
 * The entry with nothing of its trace. Quotations and corrections are the trace's text too, and so
 * is what a reviewer copied into a description or a rationale.
 */
export function withholdTrace(entry: ReleaseEntry): ReleaseEntry {
  const { id, sourceId, taskId, trial, benchmark, model, outcome, source, ...trace } = entry.run;
  const run = { id, sourceId, task: '', taskId, trial, benchmark, model, outcome, source };
  const bare = mapLabels({ ...entry, run: { ...run, steps: [] } }, (label) => ({
    ...label,
    correction: undefined,
    findings: label.findings.map((finding) => ({ ...finding, evidence: undefined })),
  }));
  if (!bare.final) return bare;
  const removeCopied = copiedPassageRemover(textsOf(trace), textsOf(trace, ANSWERS));
  // The name of a party or a class stays, though the trace may well hold it too.
  return mapLabels(bare, (label) =>
    mapLabelText(label, (text, _, wording) => (wording === 'name' ? text : removeCopied(text))),
  );
}
