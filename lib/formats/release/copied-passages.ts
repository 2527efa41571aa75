/** Fewer words than this in a row are a name or a common phrase more often than a quotation. */
const WORDS_IN_A_PASSAGE = 8;

/** Scripts that are written without spaces count by the character. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]|(?:(?![${UNSPACED}])[\p{L}\p{M}\p{N}])+`, 'gu');

interface Passage {
  /** Its words, without case, spacing or punctuation, which people change as they quote. */
  key: string;
  start: number;
  end: number;
}

function* words(text: string): Generator<Passage> {
  // In a tool call's JSON, a line break would otherwise join the word after it.
  for (const { 0: word, index } of text.replace(/\\[nrt]/g, '  ').matchAll(WORD)) {
    yield { key: word.toLowerCase(), start: index, end: index + word.length };
  }
}

/** Every stretch of the least length that is made of the given words alone. */
function* passages(text: string, vocabulary: Set<string>): Generator<Passage> {
  const window: Passage[] = [];
  for (const word of words(text)) {
    if (vocabulary.has(word.key)) window.push(word);
    else window.length = 0;
    if (window.length < WORDS_IN_A_PASSAGE) continue;
    const key = window.map((each) => each.key).join(' ');
    yield { key, start: window.shift()?.start ?? 0, end: word.end };
  }
}

/** A function that replaces with "[…]" whatever one of `written` repeats from `originals`. */
export function copiedPassageRemover(
  written: string[],
  originals: string[],
): (text: string) => string {
  const vocabulary = new Set(written.flatMap((text) => [...words(text)].map(({ key }) => key)));
  const candidates = new Set(
    written.flatMap((text) => [...passages(text, vocabulary)].map(({ key }) => key)),
  );
  const copied = new Set<string>();
  for (const original of candidates.size ? originals : []) {
    for (const { key } of passages(original, vocabulary)) if (candidates.has(key)) copied.add(key);
  }
  return (text) => {
    let kept = '';
    let done = 0;
    for (const { key, start, end } of copied.size ? passages(text, vocabulary) : []) {
      if (!copied.has(key)) continue;
      if (start >= done) kept += `${text.slice(done, start)}[…]`;
      done = end;
    }
    return kept + text.slice(done);
  };
}
