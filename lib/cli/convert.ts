import { mkdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Command } from 'commander';
import type { Image } from '@/lib/formats';
import { convertRuns } from '@/lib/formats/pipeline/convert-runs';
import { readOptions, reportProblems, withInput, type InputFlags } from './input';

interface Flags extends InputFlags {
  images?: string;
}

async function saveImage(folder: string, { digest, mediaType, bytes }: Image): Promise<void> {
  await mkdir(folder, { recursive: true });
  await writeFile(path.join(folder, `${digest}.${mediaType.replace('image/', '')}`), bytes);
}

async function convert(paths: string[], { images, ...flags }: Flags): Promise<void> {
  const onImage = images ? (image: Image) => saveImage(images, image) : undefined;
  const write = (lines: AsyncIterable<Uint8Array | string>) =>
    pipeline(lines, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      // A reader such as `head` may stop early.
      if (error.code !== 'EPIPE') throw error;
    });
  reportProblems(await convertRuns(paths, { ...readOptions(flags), onImage }, write));
}

export function register(program: Command): void {
  withInput(program.command('convert'))
    .description('Print runs as Faultline JSON Lines, with no database')
    .option('--images <dir>', 'also save images there; name it "images", beside the output')
    .action(convert);
}
