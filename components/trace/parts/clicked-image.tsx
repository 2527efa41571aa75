import { useState, type ComponentProps, type ReactNode } from 'react';
import type { Pointer } from '@/lib/core/trace/step';

interface ClickedImageProps extends ComponentProps<'img'> {
  pointer?: Pointer;
  /** The classes of a frame that the image fills. */
  frame?: string;
}

/** An image with a mark where a click landed on it. */
export function ClickedImage({ pointer, frame, alt, ...image }: ClickedImageProps): ReactNode {
  const [size, setSize] = useState<string>();
  // The image may have loaded before the page's scripts, and then no event follows.
  const measure = (element: HTMLImageElement | null): void => {
    if (pointer && element?.naturalWidth)
      setSize(`${element.naturalWidth} ${element.naturalHeight}`);
  };
  // A dot with a round cap keeps its size on screen, however the picture is scaled.
  const dot = pointer && `M${pointer.x} ${pointer.y}h0`;
  return (
    <span className={`relative block ${frame ?? ''}`}>
      <img
        {...image}
        alt={alt}
        ref={measure}
        onLoad={({ currentTarget }) => measure(currentTarget)}
      />
      {pointer && size && (
        // Like `object-contain`, a view box is centred and scaled to fit.
        <svg
          role="img"
          aria-label={`Click at ${pointer.x}, ${pointer.y}`}
          viewBox={`0 0 ${size}`}
          strokeLinecap="round"
          className="pointer-events-none absolute inset-0 size-full *:[vector-effect:non-scaling-stroke]"
        >
          <path d={dot} stroke="#e11d48" strokeOpacity={0.35} strokeWidth={26} />
          <path d={dot} stroke="white" strokeWidth={9} />
          <path d={dot} stroke="#e11d48" strokeWidth={6} />
        </svg>
      )}
    </span>
  );
}
