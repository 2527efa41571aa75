import clsx from 'clsx';
import { Columns2, ZoomIn } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { plural } from '@/lib/core/format';
import type { Step } from '@/lib/core/trace/step';
import { ClickedImage } from '../parts/clicked-image';
import { Picture } from '../parts/image-part';
import type { Screenshot } from '../parts/step-host';
import { useOutlineRow, useReader, useReaderStore } from '../store/state';
import { ToolButton } from '../tool-button';
import { Dock, ScreenDialog } from './frames';
import { VirtualRows } from './virtual-rows';

const NO_SCREENSHOTS: Screenshot[] = [];

function useScreenshots(): Screenshot[] {
  return useReader((state) => state.patterns?.images ?? NO_SCREENSHOTS);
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

export function ZoomDialog({ image }: { image: Screenshot }): ReactNode {
  const store = useReaderStore();
  const { requests, revealStep } = store.getState();
  const images = useScreenshots();
  const summary = useOutlineRow(image.step)?.summary;
  const [actualSize, setActualSize] = useState(false);
  const [paired, setPaired] = useState(false);
  const index = images.findIndex(({ step, part }) => step === image.step && part === image.part);
  const before = paired ? images[index - 1] : undefined;

  const bodies = useReader((state) => state.bodies);
  const clickOn = (shown: Screenshot): Step | undefined =>
    images.findLast(({ step }) => step === shown.step)?.part === shown.part
      ? [...bodies.values()].find(({ pointer }) => pointer?.imageStep === shown.step)
      : undefined;
  const nextClick = clickOn(image);

  const show = (zoomed: Screenshot | undefined): void => {
    if (!zoomed) return;
    store.setState({ zoomed });
    revealStep(zoomed.step);
  };
  return (
    <ScreenDialog
      title={`Step ${image.step}`}
      shortcut="z"
      onMove={(direction) => show(images[index + direction])}
      onClose={() => store.setState({ zoomed: null })}
      controls={
        <>
          <span className="flex-1 truncate text-muted">{summary}</span>
          {nextClick && (
            <span className="shrink-0 text-xs text-muted">
              The mark is the click of step {nextClick.number}
            </span>
          )}
          <ToolButton
            label="Before and after"
            aria-pressed={paired}
            onClick={() => setPaired(!paired)}
          >
            <Columns2 /> Before and after
          </ToolButton>
          <ToolButton
            label="Actual size"
            aria-pressed={actualSize}
            onClick={() => setActualSize(!actualSize)}
          >
            <ZoomIn /> Actual size
          </ToolButton>
        </>
      }
    >
      <div className="flex min-h-0 flex-1 divide-x border-b bg-sunken">
        {(before ? [before, image] : [image]).map((shown, position) => (
          <figure key={position} className="flex min-w-0 flex-1 flex-col">
            {before && (
              <figcaption className="px-3 py-1 text-xs text-muted">
                {shown === before ? 'Before' : 'After'}, at step {shown.step}
              </figcaption>
            )}
            <div
              role="group"
              aria-label="Screenshot"
              tabIndex={0}
              data-scrolls={actualSize || undefined}
              className="min-h-0 flex-1 overflow-auto -outline-offset-2"
            >
              <ClickedImage
                key={shown.digest}
                pointer={clickOn(shown)?.pointer}
                frame={actualSize ? 'm-auto w-max' : 'size-full'}
                src={requests.imageUrl(shown.digest)}
                alt={`Screenshot at step ${shown.step}`}
                onClick={() => setActualSize(!actualSize)}
                className={clsx(
                  actualSize
                    ? 'm-auto max-w-none cursor-zoom-out'
                    : 'size-full cursor-zoom-in object-contain',
                )}
              />
            </div>
          </figure>
        ))}
      </div>
      <Filmstrip active={index} onPick={show} />
    </ScreenDialog>
  );
}
