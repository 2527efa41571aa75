import type { Patterns } from '@/lib/core/reading/schemas';
import type { LoadPage } from './paging';

/** What steps need from the page that shows them. Its identity must be stable. */
export interface StepHost {
  loadPage: LoadPage;
  setOpen: (step: number, part: number, open: boolean) => void;
  imageUrl?: (digest: string) => string;
  revealStep?: (step: number) => void;
  zoom?: (image: Screenshot) => void;
}

export type Screenshot = Patterns['images'][number];

/** How a part relates to other steps: the text it repeats, or the call that it answers. */
export interface PartNote {
  repeats?: number;
  result?: Patterns['results'][number];
  /** The code point at which a page has something that the page before did not. */
  newAt?: number;
  /** The screenshot before this one. */
  before?: Screenshot;
}

export type StepNotes = Readonly<Record<number, PartNote>>;

export function notesByStep({ repeats, results, images, pages }: Patterns): Map<number, StepNotes> {
  const notes = new Map<number, Record<number, PartNote>>();
  const add = ({ step, part }: { step: number; part: number }, note: PartNote): void => {
    const parts = notes.get(step) ?? {};
    parts[part] = { ...parts[part], ...note };
    notes.set(step, parts);
  };
  for (const repeat of repeats) add(repeat, { repeats: repeat.of });
  for (const result of results) add(result, { result });
  for (const page of pages) add(page, { newAt: page.start });
  images.forEach((image, index) => {
    const before = images[index - 1];
    if (before && before.step < image.step) add(image, { before });
  });
  return notes;
}
