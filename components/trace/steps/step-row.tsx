import clsx from 'clsx';
import { memo, useContext, useMemo, useState, type ReactNode } from 'react';
import { ancestors } from '@/lib/core/reading/visible-steps';
import { AnnotationsContext, inRange, type Quote } from '../annotations';
import type { Paint } from '../parts/shown-text';
import { StepParts } from '../parts/step-parts';
import { useOutlineRow, useReader, useReaderStore } from '../reader-context';
import { StepHeader } from './step-header';

export const UNLOADED_HEIGHT = 161;
const INDENT = 14;
const DEEPEST_INDENT = 6;

function usePaints(step: number, quotes: readonly Quote[] = []): Paint[] {
  const hits = useReader((state) => state.search?.result?.hits);
  const focus = useReader(({ target }) => (target.step === step ? target.focus : undefined));
  // Callers build their quotes anew on each render; comparing by content saves painting again.
  const own = JSON.stringify(quotes.filter((quote) => quote.step === step));
  return useMemo(() => {
    const paints = (JSON.parse(own) as Quote[]).map((quote): Paint => ({
      ...quote,
      kind: 'quote',
    }));
    for (const hit of hits ?? []) {
      if (hit.step === step) paints.push({ ...hit, quote: hit.match, kind: 'hit' });
    }
    return focus ? [...paints, { ...focus, kind: 'focus' }] : paints;
  }, [step, own, hits, focus]);
}

export const StepRow = memo(function StepRow({
  step,
  index,
  measure,
}: {
  step: number;
  index: number;
  measure?: (element: Element | null) => void;
}): ReactNode {
  const store = useReaderStore();
  const { range, quotes, stepActions, stepFooter } = useContext(AnnotationsContext);
  const row = useOutlineRow(step);
  const body = useReader((state) => state.bodies.get(step));
  const isCurrent = useReader((state) => state.current === step);
  const depth = useReader((state) => ancestors(state.outline, step).length);
  const notes = useReader((state) => state.notes.get(step));
  const open = useReader((state) => state.opened.get(step) ?? state.openAll);
  const raw = useReader((state) => state.raw);
  // A result is joined to the call before it, although each keeps its own number.
  const answersCall = useReader(({ outline, visible }) => {
    const before = outline.get(step - 1);
    return row?.role === 'tool' && visible[index - 1] === step - 1 && Boolean(before?.tools.length);
  });
  const paints = usePaints(step, quotes);
  const [hovered, setHovered] = useState(false);

  const indent = INDENT * Math.min(depth, DEEPEST_INDENT);
  return (
    <article
      ref={measure}
      aria-label={`Step ${step}`}
      aria-current={isCurrent ? 'step' : undefined}
      aria-busy={!body}
      data-step={step}
      data-index={index}
      className={clsx(
        'step',
        answersCall && 'step-answer',
        inRange(range, step) && 'step-in-range',
      )}
      style={{ height: body ? undefined : UNLOADED_HEIGHT, paddingLeft: indent || undefined }}
      onPointerDown={() => store.setState({ current: step })}
      onFocus={() => store.setState({ current: step })}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      {indent > 0 && <div className="step-rails" style={{ width: indent - 4 }} />}
      <StepHeader step={step} answersCall={answersCall}>
        {(isCurrent || hovered) && stepActions?.(step)}
      </StepHeader>
      <div className="max-w-5xl pr-3 pb-2.5 pl-4">
        {body ? (
          <StepParts step={body} host={store.getState().host} {...{ notes, open, raw, paints }} />
        ) : (
          <p className="truncate text-faint">{row?.summary ?? 'Loading…'}</p>
        )}
        {stepFooter?.(step)}
      </div>
    </article>
  );
});
