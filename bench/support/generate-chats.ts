import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { seededRandom, type Random } from '@/lib/core/random';

const EXCHANGES = 20;

/** A megabyte of lines of made-up words, from which every message is cut. */
function corpus(random: Random): string {
  const letter = () => String.fromCharCode(97 + Math.floor(random() * 26));
  const words = Array.from({ length: 4000 }, () =>
    Array.from({ length: 2 + random() * 8 }, letter).join(''),
  );
  const word = () => words[Math.floor(random() ** 3 * words.length)];
  return Array.from({ length: 160_000 }, () => `${word()}${random() < 0.08 ? '\n' : ' '}`).join('');
}

/** Writes distinct tool-using chats as JSON Lines, 42 messages of about 1 kB on average each. */
export async function generateChats(
  file: string,
  bytes: number,
): Promise<{ runs: number; steps: number }> {
  const random = seededRandom(bytes);
  const source = corpus(random);
  function text(typical: number): string {
    const start = Math.floor(random() * (source.length - 4 * typical));
    return source.slice(start, start + Math.ceil(3 * typical * random() ** 2));
  }
  function exchange(_: unknown, index: number): object[] {
    const call = { name: 'search', arguments: JSON.stringify({ query: text(60), page: index }) };
    return [
      {
        role: 'assistant',
        content: text(300),
        tool_calls: [{ id: `call_${index}`, type: 'function', function: call }],
      },
      { role: 'tool', tool_call_id: `call_${index}`, content: text(1700) },
    ];
  }
  let runs = 0;
  function* lines(): Generator<string> {
    for (let written = 0; written < bytes; runs++) {
      const messages = [
        { role: 'user', content: `Task ${runs}: ${text(300)}` },
        ...Array.from({ length: EXCHANGES }, exchange).flat(),
        { role: 'assistant', content: text(300) },
      ];
      const line = `${JSON.stringify({ id: `run-${runs}`, outcome: 'failed', messages })}\n`;
      written += line.length;
      yield line;
    }
  }
  await pipeline(lines, createWriteStream(file));
  return { runs, steps: runs * (2 * EXCHANGES + 2) };
}
