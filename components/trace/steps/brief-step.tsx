// A step as it is read by turn: a line or two, which a click opens.
import clsx from 'clsx';
import { useMemo, type MouseEvent, type ReactNode } from 'react';
import { briefStep, type BriefLine } from '@/lib/core/reading/brief-step';
import { useOutlineRow, useReader, useReaderStore } from '../store/state';
import { StepHeader } from './step-header';

/** Until its body arrives, a step has the outline's line. */
function useLines(step: number): BriefLine[] {
  const body = useReader((state) => state.bodies.get(step));
  const summary = useOutlineRow(step)?.summary ?? 'Loading…';
  const pages = useReader((state) => state.patterns?.pages);
  return useMemo(() => {
    if (!body) return [{ part: -1, kind: 'words', text: summary }];
    // Of a page that a tool returned, what is new on it says the most.
    return briefStep(body).map((line) => {
      const page = pages?.find((one) => one.step === step && one.part === line.part);
      return page && line.kind === 'result' ? { ...line, text: page.summary } : line;
    });
  }, [step, body, summary, pages]);
}

function FirstMatch({ step }: { step: number }): ReactNode {
  const hit = useReader(({ search }) => search?.result?.hits.find((one) => one.step === step));
  if (!hit) return null;
  return (
    <p className="truncate text-xs text-muted">
      …{hit.before}
      <mark className="outline-hit">{hit.match}</mark>
      {hit.after}
    </p>
  );
}

interface BriefStepProps {
  step: number;
  /** It came back to the step above, so its heading shares a line with its text. */
  isReply: boolean;
  actions: ReactNode;
}

export function BriefStep({ step, isReply, actions }: BriefStepProps): ReactNode {
  const { revealStep, host } = useReaderStore().getState();
  const lines = useLines(step);
  const notes = useReader((state) => state.notes.get(step));
  const isAlone = useReader((state) => state.turns.get(step)?.steps.length === 1);
  const image = useReader(
    (state) => state.bodies.get(step)?.parts.findLast((part) => part.type === 'image')?.digest,
  );
  const open = ({ target }: MouseEvent): void => {
    if (target instanceof Element && !target.closest('a, button')) revealStep(step);
  };
  const heading = (
    <StepHeader step={step} answersCall={isReply} brief>
      {!isReply && actions}
    </StepHeader>
  );
  return (
    <div className="brief-step" title="Open this step (O)" onClick={open}>
      {!isReply && heading}
      <div className="flex items-start gap-3 pr-3 pl-4">
        <div className="max-w-5xl min-w-0 flex-1">
          {lines.map(({ part, kind, text }, index) => {
            const repeats = notes?.[part]?.repeats;
            const isShort = repeats !== undefined || (kind === 'call' && lines.length > 1);
            return (
              <div
                key={kind}
                className={clsx(
                  isShort ? 'line-clamp-1' : isAlone ? 'line-clamp-4' : 'line-clamp-2',
                  kind === 'call' && 'font-mono text-xs leading-[18px] break-all',
                  (isReply || kind === 'result') && 'text-muted',
                )}
              >
                {isReply && index === 0 && heading}
                {repeats !== undefined && <i className="text-muted">As step {repeats}: </i>}
                <span data-part={part < 0 ? undefined : part}>{text}</span>
              </div>
            );
          })}
          <FirstMatch step={step} />
        </div>
        {image && host.imageUrl && (
          <img
            src={host.imageUrl(image)}
            alt={`Screenshot at step ${step}`}
            loading="lazy"
            className="h-16 w-28 shrink-0 rounded border object-cover object-top"
          />
        )}
      </div>
      {isReply && actions && (
        <div className="absolute right-3 bottom-0 ml-4 flex flex-wrap items-center justify-end gap-1 rounded-md bg-surface pl-1">
          {actions}
        </div>
      )}
    </div>
  );
}
