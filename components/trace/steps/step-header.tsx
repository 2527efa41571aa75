import { ChevronDown, ChevronRight, CornerDownRight, Repeat } from 'lucide-react';
import { useContext, type MouseEvent, type ReactNode } from 'react';
import { plural } from '@/lib/core/format';
import { Badge } from '../../ui/badge';
import { AnnotationsContext, bandTitle, bandTone } from '../annotations';
import { useReader, useReaderStore } from '../reader-context';
import { copyStepLink } from '../reading-commands';
import { runLink } from '../requests';
import { StepHeading } from '../step-heading';

const CHIP =
  'flex h-6 shrink-0 items-center gap-1 rounded px-1 text-xs text-muted hover:bg-sunken hover:text-ink [&_svg]:size-3.5';

export function StepHeader({
  step,
  answersCall,
  children,
}: {
  step: number;
  answersCall: boolean;
  /** The page's actions on the step. */
  children: ReactNode;
}): ReactNode {
  const store = useReaderStore();
  const { marks, bands } = useContext(AnnotationsContext);
  const row = useReader((state) => state.outline.get(step) ?? state.bodies.get(step));
  const colour = useReader((state) => row && state.colours.get(row.actor));
  const loop = useReader((state) => state.loopOf.get(step));
  const nested = useReader((state) => state.descendants.get(step));
  const folded = useReader((state) => state.foldedAgents.has(step));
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
      {sourceRef && (
        <span className="truncate font-mono text-xs text-faint">source {sourceRef}</span>
      )}
      {children && <div className="ml-auto flex shrink-0 items-center gap-1">{children}</div>}
    </div>
  );
}
