import type { ImportPreview } from '@/lib/core/api/imports';
import type { Part, Step } from '@/lib/core/trace/step';
import type { RunEvent } from '@/lib/formats/pipeline/events';

const SHOWN = { steps: 12, parts: 12, characters: 3000, imageBytes: 3e6 };

function cut(text: string): string {
  return text.length > SHOWN.characters
    ? `${text.slice(0, SHOWN.characters).toWellFormed()}…`
    : text;
}

function cutPart(part: Part): Part {
  if (part.type === 'image') return part;
  return part.type === 'tool_call'
    ? { ...part, arguments: cut(part.arguments) }
    : { ...part, text: cut(part.text) };
}

/** The opening of a run, small enough to keep with a preview. It has no label and no reference. */
export function sampleRun({ run, images }: RunEvent): ImportPreview['sample'] {
  const steps: Step[] = [];
  const urls: Record<string, string> = {};
  let room = SHOWN.imageBytes;
  for (const step of run.steps.slice(0, SHOWN.steps)) {
    const parts = step.parts.slice(0, SHOWN.parts).map(cutPart);
    const own = images.filter(({ digest }) =>
      parts.some((part) => part.type === 'image' && part.digest === digest),
    );
    room -= own.reduce((sum, { bytes }) => sum + bytes.length, 0);
    if (room < 0 && steps.length) break;
    steps.push({ ...step, parts });
    for (const { digest, mediaType, bytes } of room < 0 ? [] : own) {
      urls[digest] = `data:${mediaType};base64,${Buffer.from(bytes).toString('base64')}`;
    }
  }
  const { sourceId, task } = run;
  return { sourceId, task: cut(task), stepCount: run.steps.length, steps, images: urls };
}
