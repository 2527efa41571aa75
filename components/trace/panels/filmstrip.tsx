import type { ReactNode } from 'react';
import { plural } from '@/lib/core/format';
import { Picture } from '../parts/image-part';
import type { Screenshot } from '../parts/step-host';
import { useReader } from '../reader-context';
import { Dock } from './dock';
import { VirtualRows } from './virtual-rows';

const NONE: Screenshot[] = [];

export function useScreenshots(): Screenshot[] {
  return useReader((state) => state.patterns?.images ?? NONE);
}

export function Filmstrip({
  active,
  onPick,
}: {
  active: number;
  onPick: (image: Screenshot) => void;
}): ReactNode {
  const images = useScreenshots();
  const { imageUrl } = useReader((state) => state.requests);
  const frame = (image: Screenshot, index: number): ReactNode => (
    <button
      type="button"
      aria-current={index === active}
      onClick={() => onPick(image)}
      className="w-40 shrink-0 p-1.5 text-xs text-muted -outline-offset-2 hover:bg-sunken aria-[current=true]:bg-accent-soft aria-[current=true]:font-semibold aria-[current=true]:text-accent"
    >
      <Picture src={imageUrl(image.digest)} alt="" />
      Step {image.step}
    </button>
  );
  return (
    <div className="flex h-31 shrink-0">
      <VirtualRows
        horizontal
        centre
        label="Screenshots"
        count={images.length}
        size={160}
        keepInView={active}
        row={(index) => images[index] && frame(images[index], index)}
      />
    </div>
  );
}

export function FilmstripPanel(): ReactNode {
  const images = useScreenshots();
  const current = useReader((state) => state.current);
  const revealStep = useReader((state) => state.revealStep);
  return (
    <Dock title="Filmstrip" note={plural(images.length, 'screenshot')}>
      {images.length > 0 && (
        <Filmstrip
          active={images.findLastIndex(({ step }) => step <= current)}
          onPick={({ step }) => revealStep(step)}
        />
      )}
    </Dock>
  );
}
