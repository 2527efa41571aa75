'use client';

import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '@/components/ui/button';
import { saveFile } from '@/components/ui/save-file';

const MEDIA_TYPES = { csv: 'text/csv', svg: 'image/svg+xml', tex: 'application/x-tex' };

interface DownloadButtonProps {
  title: string;
  format: keyof typeof MEDIA_TYPES;
  content: () => string | Promise<string>;
}

export function DownloadButton({ title, format, content }: DownloadButtonProps): ReactNode {
  async function save() {
    // Excel reads a CSV as UTF-8 only after a byte order mark.
    const parts = [format === 'csv' ? '\uFEFF' : '', await content()];
    const stem = title
      .toLowerCase()
      .replaceAll("'", '')
      .replace(/[^\p{L}\p{N}]+/gu, '-');
    saveFile(
      new Blob(parts, { type: `${MEDIA_TYPES[format]};charset=utf-8` }),
      `${stem}.${format}`,
    );
  }
  const name = format === 'tex' ? 'LaTeX' : format.toUpperCase();
  return (
    <Button variant="ghost" size="sm" aria-label={`Download ${title} as ${name}`} onClick={save}>
      <Download aria-hidden />
      {name}
    </Button>
  );
}

const SVG = 'http://www.w3.org/2000/svg';

/** A plot as a file for a paper: in the light theme, with plain colours and no links into the app. */
export function standaloneSvg(plot: Element, title: string): string {
  // The colours resolve on the root, so its theme is switched, and switched back before any paint.
  const { dataset } = document.documentElement;
  const theme = dataset.theme;
  dataset.theme = 'light';
  const stage = document.createElement('div');
  stage.hidden = true;
  document.body.append(stage);
  stage.append(plot);

  for (const node of [plot, ...plot.querySelectorAll('*')]) {
    const computed = getComputedStyle(node);
    for (const paint of ['fill', 'stroke'] as const) {
      if (!node.hasAttribute(paint)) continue;
      const inherited = computed[paint].toLowerCase() === 'currentcolor';
      node.setAttribute(paint, inherited ? computed.color : computed[paint]);
    }
  }
  stage.remove();
  if (theme === undefined) delete dataset.theme;
  else dataset.theme = theme;

  for (const link of plot.querySelectorAll('a')) link.replaceWith(...link.childNodes);
  plot.querySelector('style')?.remove();
  plot.removeAttribute('style');
  plot.setAttribute('font-family', 'Inter, Helvetica, Arial, sans-serif');
  plot.setAttribute('font-size', '12');
  const heading = document.createElementNS(SVG, 'title');
  heading.textContent = title;
  plot.prepend(heading);
  return new XMLSerializer().serializeToString(plot);
}
