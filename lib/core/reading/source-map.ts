import { ESCAPE, stripTerminalCodes, TERMINAL_CODE } from '../trace/text';

/**
 * Rendered Markdown, JSON and terminal output leave characters out. These functions find where
 * each shown character came from, so that quotes and search hits are offsets into the source.
 */

/** Text with the source range of each of its UTF-16 units. */
export interface Mapped {
  text: string;
  starts: number[];
  ends: number[];
}

const JSON_ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f' };

/** A stretch of source, with JSON escapes decoded if `escaped`. */
export function decode(source: string, from: number, to: number, escaped: boolean): Mapped {
  const mapped: Mapped = { text: '', starts: [], ends: [] };
  for (let at = from; at < to;) {
    let [unit, length] = [source.charAt(at), 1];
    if (escaped && unit === '\\') {
      const code = source.charAt(at + 1);
      length = code === 'u' ? 6 : 2;
      unit =
        code === 'u'
          ? String.fromCharCode(parseInt(source.slice(at + 2, at + 6), 16))
          : (JSON_ESCAPES[code] ?? code);
    }
    mapped.text += unit;
    mapped.starts.push(at);
    mapped.ends.push((at += length));
  }
  return mapped;
}

export function withoutTerminalCodes(mapped: Mapped): Mapped {
  if (!mapped.text.includes(ESCAPE)) return mapped;
  const hidden = new Uint8Array(mapped.text.length);
  for (const { 0: code, index } of mapped.text.matchAll(TERMINAL_CODE)) {
    hidden.fill(1, index, index + code.length);
  }
  const shown = (_: number, index: number): boolean => !hidden[index];
  return {
    text: stripTerminalCodes(mapped.text),
    starts: mapped.starts.filter(shown),
    ends: mapped.ends.filter(shown),
  };
}

/**
 * Places `shown` in `source`, at or after `cursor`. A character that the source lacks gets an
 * empty range. Returns the cursor for the text that follows.
 */
export function align(source: Mapped, cursor: number, shown: string): [Mapped, number] {
  const mapped: Mapped = { text: shown, starts: [], ends: [] };
  // The search stays near, so that a later repetition of the words is not taken for them.
  const whole = source.text.slice(cursor, cursor + shown.length + 8).indexOf(shown);
  let next = cursor + Math.max(whole, 0);
  for (let index = 0; index < shown.length; index++) {
    const at = source.text.indexOf(shown.charAt(index), next);
    const here = source.ends[next - 1] ?? source.starts[0] ?? 0;
    mapped.starts.push(source.starts[at] ?? here);
    mapped.ends.push(source.ends[at] ?? here);
    if (at >= 0) next = at + 1;
  }
  return [mapped, next];
}
