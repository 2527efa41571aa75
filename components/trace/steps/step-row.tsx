import clsx from 'clsx';
import { ChevronDown, ChevronRight, CornerDownRight, Repeat } from 'lucide-react';
import { memo, useContext, useMemo, useState, type MouseEvent, type ReactNode } from 'react';
import { Badge } from '@/components/ui/status';
import { plural } from '@/lib/core/format';
import { ancestors } from '@/lib/core/reading/visible-steps';
import { AnnotationsContext, bandTitle, bandTone, inRange, type Quote } from '../annotations';
import type { Paint } from '../parts/shown-text';
import { StepParts } from '../parts/step-parts';
import { copyStepLink } from '../reading-commands';
import { runLink } from '../requests';
import { StepHeading, StepUsage } from '../step-heading';
import { useOutlineRow, useReader, useReaderStore } from '../store/state';

const CHIP =
  'flex h-6 shrink-0 items-center gap-1 rounded px-1 text-xs text-muted hover:bg-sunken hover:text-ink [&_svg]:size-3.5';

interface StepHeaderProps {
  step: number;
  answersCall: boolean;
  /** The page's actions on the step. */
  children: ReactNode;
}

export function StepHeader({ step, answersCall, children }: StepHeaderProps): ReactNode {
  const store = useReaderStore();
  const { marks, bands } = useContext(AnnotationsContext);
  const row = useReader((state) => state.outline.get(step) ?? state.bodies.get(step));
  const colour = useReader((state) => row && state.colours.get(row.actor));
  const loop = useReader((state) => state.loopOf.get(step));
  const nested = useReader((state) => state.descendants.get(step));
  const folded = useReader((state) => state.foldedAgents.has(step));
  const usage = useReader((state) => state.bodies.get(step)?.usage);
  const sourceRef = useReader((state) => state.raw && state.bodies.get(step)?.sourceRef);
  const { project, run, toggleAgent } = store.getState();

  const copyLink = (event: MouseEvent): void => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    void copyStepLink(store, step);
  };
  return (
    <div className="step-header">
      <a
        href={runLink(project, run.id, step)}
        title="Copy a link to this step (Y)"
        aria-label={`Link to step ${step}`}
        className="step-number"
        onClick={copyLink}
      >
        {step}
      </a>
      {answersCall && <CornerDownRight className="size-3.5 shrink-0 text-faint" />}
      {row && <StepHeading step={row} colour={colour} marks={marks} />}
      {bands
        ?.filter((band) => band.from === step)
        .map((band, index) => (
          <Badge key={index} tone={bandTone(band)} className="min-w-6 py-0!">
            <span className="truncate">Subgoal: {bandTitle(band)}</span>
          </Badge>
        ))}
      {nested && (
        <button
          type="button"
          className={CHIP}
          aria-expanded={!folded}
          onClick={() => toggleAgent(step)}
        >
          {folded ? <ChevronRight /> : <ChevronDown />}
          {plural(nested, 'nested step')}
        </button>
      )}
      {loop && (
        <button
          type="button"
          className={CHIP}
          title="This action is repeated. Show the loops (L)"
          onClick={() => store.setState({ panel: 'loops' })}
        >
          <Repeat />
          {loop.steps.indexOf(step) + 1} of {loop.steps.length}
        </button>
      )}
      <StepUsage usage={usage} />
      {sourceRef && (
        <span className="truncate font-mono text-xs text-faint">source {sourceRef}</span>
      )}
      {children && <div className="ml-auto flex shrink-0 items-center gap-1">{children}</div>}
    </div>
  );
}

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
