import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { Readable } from 'node:stream';
import { text as readText } from 'node:stream/consumers';
import { decodeHTML } from 'entities';
import { parquetReadObjects } from 'hyparquet';
import { extract } from 'tar-stream';
import { listFiles } from '@/lib/formats/release/folder';

async function contentOf(folder: string, file: string): Promise<string> {
  const bytes = await readFile(path.join(folder, file));
  if (file.endsWith('.parquet')) {
    const rows = await parquetReadObjects({ file: new Uint8Array(bytes).buffer });
    return [bytes, ...rows.flatMap((row) => Object.values(row))].join('\n');
  }
  if (!file.endsWith('.tar')) return String(bytes);
  const members: string[] = [];
  const archive = extract();
  Readable.from([bytes]).pipe(archive);
  for await (const member of archive) members.push(member.header.name, await readText(member));
  return members.join('\n');
}

/** Shares no code with the masking, so that a gap there is not a gap here too. */
export function plainText(text: string): string {
  let plain = text;
  for (let layer = 0; layer < 5; layer++) {
    plain = decodeHTML(plain.replace(/(%[\da-f]{2})+/gi, (run) => unescape(run))).replace(
      /\\+u([\da-f]{4})/gi,
      (_, hex) => String.fromCharCode(parseInt(hex, 16)),
    );
  }
  return plain.normalize('NFKC').toLowerCase().replaceAll('+', ' ');
}

/** Each file's text, with Parquet, archives and every escape decoded. */
export async function decodedRelease(folder: string) {
  const texts = new Map<string, string>();
  for (const file of await listFiles(folder)) {
    texts.set(file, plainText(await contentOf(folder, file)));
  }
  return (value: string) =>
    [...texts].filter(([, text]) => text.includes(plainText(value))).map(([file]) => file);
}
