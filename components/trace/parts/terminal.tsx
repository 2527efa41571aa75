import Anser, { type AnserJsonEntry } from 'anser';
import type { CSSProperties, ReactNode } from 'react';
import { stripTerminalCodes, TERMINAL_CODE } from '@/lib/core/trace/text';

const MOST_COLOURED = 400;

/** The theme's colours stand in for the terminal's, so output stays legible in light and dark. */
const HUES = ['danger', 'warn', 'ok', 'actor-7', 'accent', 'mark'];
const NAMED = ['red', 'yellow', 'green', 'cyan', 'blue', 'magenta'];
/** The nearest of HUES, by which of red (4), green (2) and blue (1) are strong. */
const HUE_OF_CHANNELS = [-1, 4, 2, 3, 0, 5, 1, -1];

function hueOf(name: string | null, trueColour: string | null): string | undefined {
  if (!name) return undefined;
  const cube = Number(/palette-(\d+)/.exec(name)?.[1]) - 16;
  const channels =
    trueColour?.split(',').map(Number) ??
    (cube < 216 ? [Math.floor(cube / 36), Math.floor(cube / 6) % 6, cube % 6] : undefined);
  if (!channels) return HUES[NAMED.findIndex((hue) => name.endsWith(hue))];
  const strong = 0.6 * Math.max(...channels);
  const bits = channels.reduce((sum, channel) => 2 * sum + Number(channel > strong), 0);
  return HUES[HUE_OF_CHANNELS[bits] ?? -1];
}

function styleOf(chunk: AnserJsonEntry): CSSProperties {
  const hue = hueOf(chunk.fg, chunk.fg_truecolor) ?? hueOf(chunk.bg, chunk.bg_truecolor);
  return {
    color: hue && `var(--color-${hue})`,
    fontWeight: chunk.decorations.includes('bold') ? 600 : undefined,
    textDecoration: chunk.decorations.includes('underline') ? 'underline' : undefined,
  };
}

/** Text with its terminal colours, and without the codes that move a cursor. */
export function TerminalText({ text }: { text: string }): ReactNode {
  if (!text.includes('\u001b')) return text;
  let colours = 0;
  const kept = text.replace(TERMINAL_CODE, (code) => {
    if (!/^.\[[\d;]*m$/.test(code) || colours++ > MOST_COLOURED) return '';
    return colours > MOST_COLOURED ? '\u001b[0m' : code;
  });
  return Anser.ansiToJson(kept, { use_classes: true, remove_empty: true }).map((chunk, index) => (
    <span key={index} style={styleOf(chunk)}>
      {stripTerminalCodes(chunk.content)}
    </span>
  ));
}
