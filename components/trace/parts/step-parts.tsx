import clsx from 'clsx';
import { memo, useState, type ReactNode } from 'react';
import { TextButton } from '@/components/ui/button';
import type { StepBody } from '@/lib/core/api/steps';
import { plural } from '@/lib/core/format';
import { readingOrder } from '@/lib/core/reading/patterns';
import type { Part } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import { StartLater } from '../start-later';
import { ImagePart } from './image-part';
import type { Paint } from './shown-text';
import type { StepHost, StepNotes } from './step-host';
import { TextPart, type PartProps } from './text-part';

const PARTS_AT_ONCE = 30;
const NO_PAINTS: Paint[] = [];
/** Some harnesses cut the action out of a thought, and leave only its code fence behind. */
const SAYS_NOTHING = /^\s*(?:```\w*\s*){0,2}$/;
const CAPTION = 'mb-0.5 flex items-baseline gap-1.5 text-xs text-muted select-none';

function ResultCaption(props: PartProps & { name?: string; failed: boolean }): ReactNode {
  const { step, host, note, name, failed } = props;
  const call = note?.result;
  // The step's header already names the tool, so a caption would repeat it.
  if (!call && step.parts.length === 1 && (!name || name === step.actor)) return null;
  return (
    <div className={CAPTION}>
      <span className={clsx('shrink-0', failed && 'font-medium text-danger')}>
        {failed ? 'Error' : 'Result'}
        {(call ?? name) && ' from'}
      </span>
      <span className="truncate font-mono">{call?.summary ?? name}</span>
      {call && (
        <TextButton className="shrink-0" onClick={() => host.revealStep?.(call.call)}>
          step {call.call}
        </TextButton>
      )}
    </div>
  );
}

function PartView(props: PartProps & { part: Part }): ReactNode {
  const { part, step, raw } = props;
  if (part.type === 'image') return <ImagePart {...props} part={part} />;
  const isEmpty = !/\S/.test(partText(part));
  const text = <TextPart {...props} />;
  const callId = raw && 'callId' in part && part.callId && (
    <div className={clsx(CAPTION, 'font-mono')}>{part.callId}</div>
  );
  if (part.type === 'tool_call') {
    return (
      <div className="rounded-md border px-2.5 py-1.5">
        <div className="flex items-baseline gap-1.5 text-xs leading-5 wrap-anywhere">
          <span className="shrink-0 text-muted select-none">Call</span>
          <span className="font-mono font-semibold">{part.name}</span>
        </div>
        {callId}
        {(raw || part.arguments.trim() !== '{}') && text}
      </div>
    );
  }
  if (part.type === 'thought') {
    return (
      <div className="border-l-2 border-dotted border-line-strong pl-2.5 text-muted">
        <div className={CAPTION}>Thought</div>
        {!raw && SAYS_NOTHING.test(part.text) ? <p className="text-xs italic">Empty</p> : text}
      </div>
    );
  }
  if (part.type === 'text' && step.role !== 'tool') return <div>{text}</div>;
  const result = part.type === 'tool_result' ? part : undefined;
  const failed = result?.isError ?? (step.error && step.role === 'tool');
  return (
    <div className={clsx('rounded-md px-2.5 py-1.5', failed ? 'bg-danger-soft' : 'bg-sunken')}>
      {result && <ResultCaption {...props} name={result.name} failed={failed} />}
      {callId}
      {isEmpty ? <p className="text-xs text-muted italic">No output</p> : text}
    </div>
  );
}

/** Whether each part is unfolded, by index. `all` stands for the parts not listed. */
export type OpenParts = Readonly<Record<number | 'all', boolean | undefined>>;

export const StepParts = memo(function StepParts({
  step,
  host,
  notes,
  open,
  raw,
  paints = NO_PAINTS,
}: {
  step: StepBody;
  host: StepHost;
  notes?: StepNotes;
  open?: OpenParts;
  raw?: boolean;
  paints?: readonly Paint[];
}): ReactNode {
  const [wanted, setWanted] = useState(PARTS_AT_ONCE);
  if (step.parts.length === 0) return <p className="text-xs text-muted italic">Empty step</p>;
  const order = raw ? [...step.parts.keys()] : readingOrder(step.parts);
  const focused = paints.find((paint) => paint.kind === 'focus')?.part ?? -1;
  const shown = order.slice(0, Math.max(wanted, order.indexOf(focused) + 1));
  return (
    <StartLater className="flex flex-col gap-1.5">
      {shown.map((index) => {
        const part = step.parts[index];
        const own = { index, note: notes?.[index], open: open?.[index] ?? open?.all };
        return part && <PartView key={index} {...{ part, step, host, raw, paints }} {...own} />;
      })}
      {shown.length < order.length && (
        <TextButton
          className="self-start text-xs"
          onClick={() => setWanted(shown.length + PARTS_AT_ONCE)}
        >
          Show more ({plural(order.length - shown.length, 'part')} left)
        </TextButton>
      )}
    </StartLater>
  );
});
