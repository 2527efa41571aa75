import { ChevronDown, ChevronRight, ChevronUp, CornerDownRight, Repeat } from 'lucide-react';
import { useContext, type MouseEvent, type ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { Badge } from '@/components/ui/status';
import { plural } from '@/lib/core/format';
import { includesStep, isFiltering } from '@/lib/core/reading/visible-steps';
import { AnnotationsContext, bandTitle, bandTone } from '../annotations';
import { copyStepLink } from '../reading-commands';
import { runLink } from '../requests';
import { StepHeading, StepUsage } from '../step-heading';
import { foldsTurns } from '../store/shown-steps';
import { useReader, useReaderStore } from '../store/state';

const CHIP =
  'flex h-6 shrink-0 items-center gap-1 rounded px-1 text-xs text-muted hover:bg-sunken hover:text-ink [&_svg]:size-3.5';

const MOST_NAMED = 3;

/** The steps of the turn that are folded away, each of which opens from here. */
function FoldedSteps({ step }: { step: number }): ReactNode {
  const { revealStep, toggleBookkeeping } = useReaderStore().getState();
  const outline = useReader((state) => state.outline);
  const folded = useReader(
    useShallow(({ turns, visible, byTurn, filter }) => {
      const turn = turns.get(step);
      if (!byTurn || turn?.lead !== step || isFiltering(filter)) return [];
      return turn.bookkeeping.filter((note) => !includesStep(visible, note));
    }),
  );
  const more = folded.length - MOST_NAMED;
  return (
    <>
      {folded.slice(0, MOST_NAMED).map((note) => (
        <button
          key={note}
          type="button"
          className="folded-step"
          aria-label={`Open step ${note}`}
          title={outline.get(note)?.summary}
          onClick={() => revealStep(note)}
        >
          <span className="shrink-0 font-medium tabular-nums">{note}</span>
          <span className="truncate">{outline.get(note)?.summary}</span>
        </button>
      ))}
      {more > 0 && (
        <button
          type="button"
          className="folded-step max-w-fit"
          aria-label={`Show ${plural(more, 'more step')}`}
          title="Show the turn's bookkeeping (Shift H)"
          onClick={() => toggleBookkeeping(step)}
        >
          +{more}
        </button>
      )}
    </>
  );
}

interface StepHeaderProps {
  step: number;
  answersCall: boolean;
  brief?: boolean;
  /** The page's actions on the step. */
  children: ReactNode;
}

export function StepHeader({ step, answersCall, brief, children }: StepHeaderProps): ReactNode {
  const store = useReaderStore();
  const { marks, bands } = useContext(AnnotationsContext);
  const row = useReader((state) => state.outline.get(step) ?? state.bodies.get(step));
  const colour = useReader((state) => row && state.colours.get(row.actor));
  const loop = useReader((state) => state.loopOf.get(step));
  const nested = useReader((state) => state.descendants.get(step));
  const folded = useReader((state) => state.foldedAgents.has(step));
  const usage = useReader((state) => state.bodies.get(step)?.usage);
  const sourceRef = useReader((state) => state.raw && state.bodies.get(step)?.sourceRef);
  const closes = useReader(foldsTurns) && !brief;
  const { project, run, toggleAgent, closeStep } = store.getState();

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
          <Badge key={index} tone={bandTone(band)} className="max-w-48 min-w-6 py-0!">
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
      <div className="step-details">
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
        <FoldedSteps step={step} />
        {!(brief && answersCall) && <StepUsage usage={usage} />}
        {closes && (
          <button
            type="button"
            className={CHIP}
            title="Show this step in brief"
            onClick={() => closeStep(step)}
          >
            <ChevronUp />
            In brief
          </button>
        )}
        {sourceRef && (
          <span className="flex-1 basis-12 truncate font-mono text-xs text-faint">
            source {sourceRef}
          </span>
        )}
      </div>
      {children && (
        <div className="ml-auto flex flex-wrap items-center justify-end gap-1">{children}</div>
      )}
    </div>
  );
}
