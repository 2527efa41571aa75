import type { ReactNode } from 'react';
import { plural } from '@/lib/core/format';
import type { Loop } from '@/lib/core/reading/schemas';
import { indexFrom } from '@/lib/core/reading/visible-steps';
import { ActorName } from '../step-heading';
import { useReader } from '../store/state';
import { Dock } from './frames';
import { VirtualRows } from './virtual-rows';

const MOST_LINKS = 12;

function LoopRow({ loop }: { loop: Loop }): ReactNode {
  const revealStep = useReader((state) => state.revealStep);
  const current = useReader((state) => state.current);
  const colour = useReader((state) => state.colours.get(loop.actor));
  const { steps } = loop;
  // The links slide with the reader, so every repetition of a long loop can be reached.
  const first = Math.max(
    0,
    Math.min(indexFrom(steps, current) - MOST_LINKS / 2, steps.length - MOST_LINKS),
  );
  return (
    <div className="flex h-14 items-center gap-3 border-b px-3 text-xs">
      <span className="w-9 shrink-0 text-right text-sm font-semibold tabular-nums">
        ×{steps.length}
      </span>
      <div className="min-w-0 flex-1">
        <div className="flex gap-2 pl-1">
          <span className="flex max-w-32 shrink-0">
            <ActorName name={loop.actor} colour={colour} />
          </span>
          <span className="truncate" title={loop.summary}>
            {loop.summary}
          </span>
          <span className="ml-auto shrink-0 text-muted">
            {loop.identical ? 'identical' : 'similar'}
          </span>
        </div>
        <div className="flex items-center overflow-hidden text-muted">
          {first > 0 && '…'}
          {steps.slice(first, first + MOST_LINKS).map((step) => (
            <button
              key={step}
              type="button"
              aria-label={`Step ${step}`}
              aria-current={step === current}
              onClick={() => revealStep(step)}
              className="h-6 min-w-6 shrink-0 rounded px-1 text-accent tabular-nums -outline-offset-2 hover:bg-sunken aria-[current=true]:bg-accent aria-[current=true]:text-on-accent"
            >
              {step}
            </button>
          ))}
          {first + MOST_LINKS < steps.length && '…'}
        </div>
      </div>
    </div>
  );
}

export function LoopsPanel(): ReactNode {
  const loops = useReader((state) => state.patterns?.loops);
  const ofCurrent = useReader((state) => state.loopOf.get(state.current));
  return (
    <Dock
      title="Loops"
      className="h-64 max-h-[40%]"
      note={loops ? plural(loops.length, 'repeated action') : 'Looking…'}
    >
      {loops?.length === 0 && <p className="p-3 text-muted">No action in this run is repeated.</p>}
      <VirtualRows
        label="Repeated actions"
        count={loops?.length ?? 0}
        size={56}
        keepInView={ofCurrent && loops?.indexOf(ofCurrent)}
        row={(index) => loops?.[index] && <LoopRow loop={loops[index]} />}
      />
    </Dock>
  );
}
