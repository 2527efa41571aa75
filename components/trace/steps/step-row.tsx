import clsx from 'clsx';
import { memo, useContext, useMemo, useState, type ReactNode } from 'react';
import { ancestors } from '@/lib/core/reading/visible-steps';
import { AnnotationsContext, inRange, type Quote } from '../annotations';
import type { Paint } from '../parts/shown-text';
import { StepParts } from '../parts/step-parts';
import { isBrief } from '../store/shown-steps';
import { useOutlineRow, useReader, useReaderStore, type ReaderState } from '../store/state';
import { BriefStep } from './brief-step';
import { StepHeader } from './step-header';

export const UNLOADED_HEIGHT = 161;
const INDENT = 14;
const DEEPEST_INDENT = 6;

/**
 * The current step's buttons can take a line of their own, so steps move when another becomes
 * current. What is clicked must stay under the pointer until the click is over.
 */
function awaitsClick(target: EventTarget): boolean {
  return target instanceof Element && target.closest('a, button, .brief-step') !== null;
}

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

/** How a step is joined to the one above it, although each keeps its own number. */
function placeOf(
  { outline, turns, byTurn }: ReaderState,
  step: number,
  above = 0,
): 'apart' | 'continues' | 'replies' {
  const [row, turn] = [outline.get(step), turns.get(step)];
  if (!byTurn) {
    const answers = row?.role === 'tool' && above === step - 1 && outline.get(above)?.tools.length;
    return answers ? 'replies' : 'apart';
  }
  if (!turn?.steps.includes(above)) return 'apart';
  const lead = outline.get(turn.lead);
  const byAnother = row?.role !== 'agent' || row.actor !== lead?.actor;
  return lead?.role === 'agent' && byAnother ? 'replies' : 'continues';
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
  const brief = useReader((state) => isBrief(state, step));
  const place = useReader((state) => placeOf(state, step, state.visible[index - 1]));
  const paints = usePaints(step, quotes);
  const [hovered, setHovered] = useState(false);

  const makeCurrent = (): void => store.setState({ current: step });
  const actions = (isCurrent || hovered) && stepActions?.(step);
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
        place !== 'apart' && 'step-answer',
        inRange(range, step) && 'step-in-range',
      )}
      style={{
        height: body || brief ? undefined : UNLOADED_HEIGHT,
        paddingLeft: indent || undefined,
      }}
      onPointerDown={({ target }) => awaitsClick(target) || makeCurrent()}
      onClickCapture={({ target }) => awaitsClick(target) && makeCurrent()}
      onFocus={({ target }) => (awaitsClick(target) && target.matches(':active')) || makeCurrent()}
      onPointerEnter={() => setHovered(true)}
      onPointerLeave={() => setHovered(false)}
    >
      {indent > 0 && <div className="step-rails" style={{ width: indent - 4 }} />}
      {brief ? (
        <BriefStep step={step} isReply={place === 'replies'} actions={actions} />
      ) : (
        <StepHeader step={step} answersCall={place === 'replies'}>
          {actions}
        </StepHeader>
      )}
      <div className={clsx('max-w-5xl pr-3 pl-4', !brief && 'pb-2.5')}>
        {!brief && body && (
          <StepParts step={body} host={store.getState().host} {...{ notes, open, raw, paints }} />
        )}
        {!brief && !body && <p className="truncate text-faint">{row?.summary ?? 'Loading…'}</p>}
        {stepFooter?.(step)}
      </div>
    </article>
  );
});
