import { ImageOff } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Part, Pointer } from '@/lib/core/trace/step';
import { ClickedImage } from './clicked-image';
import type { Screenshot, StepHost } from './step-host';
import type { PartProps } from './text-part';

/** The frame has a fixed shape, so nothing moves when the picture arrives. */
export function Picture(props: {
  src: string | undefined;
  alt: string;
  pointer?: Pointer;
}): ReactNode {
  return (
    <ClickedImage
      {...props}
      loading="lazy"
      decoding="async"
      className="aspect-video w-full rounded border bg-sunken object-contain"
    />
  );
}

function ScreenshotFigure(props: {
  image: Screenshot;
  caption?: string;
  pointer?: Pointer;
  host: StepHost;
}): ReactNode {
  const { image, caption, pointer, host } = props;
  return (
    <figure className="max-w-xl min-w-0 flex-1">
      <button
        type="button"
        className="block w-full enabled:cursor-zoom-in"
        disabled={!host.zoom}
        onClick={() => host.zoom?.(image)}
      >
        <Picture
          src={host.imageUrl?.(image.digest)}
          alt={`Screenshot at step ${image.step}`}
          pointer={pointer}
        />
      </button>
      {caption && <figcaption className="mt-0.5 text-xs text-muted">{caption}</figcaption>}
    </figure>
  );
}

export function ImagePart(
  props: PartProps & { part: Extract<Part, { type: 'image' }> },
): ReactNode {
  const { step, index, part, host, note, raw } = props;
  if (!part.digest || !host.imageUrl || raw) {
    return (
      <p className="flex gap-1.5 text-xs text-muted wrap-anywhere">
        <ImageOff className="size-4 shrink-0" />
        {part.digest ? 'Image' : 'Image not included in the trace'}
        <span className="line-clamp-2 min-w-0 flex-1 font-mono">{part.ref ?? part.digest}</span>
      </p>
    );
  }
  const image = { step: step.number, part: index, digest: part.digest };
  const before = note?.before;
  const pointer = before && step.pointer?.imageStep === before.step ? step.pointer : undefined;
  const after = before?.digest === part.digest ? 'After: no change' : 'After';
  return (
    <div className="flex gap-2">
      {before && (
        <ScreenshotFigure
          image={before}
          pointer={pointer}
          caption={`Before, at step ${before.step}${pointer ? ', with this step’s click' : ''}`}
          host={host}
        />
      )}
      <ScreenshotFigure image={image} caption={before && after} host={host} />
    </div>
  );
}
