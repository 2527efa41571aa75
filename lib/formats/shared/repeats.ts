import { plural } from '@/lib/core/format';

/** A shorter passage is left in place, since it is quicker to read again than to look up. */
const LEAST_CHARACTERS = 200;

interface Place {
  step: number;
  lines: string[];
  index: number;
}

function matchLength(lines: string[], from: number, place: Place): number {
  let length = 0;
  while (from + length < lines.length) {
    if (lines[from + length] !== place.lines[place.index + length]) break;
    length++;
  }
  return length;
}

/** Finds the passages of a prompt that earlier steps already show, word for word. */
export class Repeats {
  /** A line's first and latest places. Two are enough, and keep the search linear. */
  private readonly places = new Map<string, [Place, Place]>();

  remember(text: string, step: number): void {
    const lines = text.split('\n');
    lines.forEach((line, index) => {
      const place = { step, lines, index };
      if (line.trim()) this.places.set(line, [this.places.get(line)?.[0] ?? place, place]);
    });
  }

  /** Whether every line of the text is shown somewhere. */
  covers(text: string): boolean {
    return text.split('\n').every((line) => !line.trim() || this.places.has(line));
  }

  /** The text with a pointer in place of each long repeated passage. */
  fold(text: string): string {
    const lines = text.split('\n');
    const kept: string[] = [];
    for (let at = 0; at < lines.length;) {
      const [best] = (this.places.get(lines[at] ?? '') ?? [])
        .map((place) => ({ step: place.step, length: matchLength(lines, at, place) }))
        .sort((a, b) => b.length - a.length);
      const length = best?.length ?? 1;
      const passage = lines.slice(at, at + length).join('\n');
      const isRepeat = best && passage.length >= LEAST_CHARACTERS;
      kept.push(isRepeat ? `[${plural(length, 'line')} as in step ${best.step}]` : passage);
      at += length;
    }
    return kept.join('\n');
  }
}
