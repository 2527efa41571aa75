import { useMemo, useState, type ReactNode } from 'react';
import { useLoad } from '@/components/api/use-api';
import { TextButton } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';
import { countPoints } from '@/lib/core/reading/code-points';
import { pageOf } from '@/lib/core/reading/pages';
import { layOut, NaturalText } from '../parts/natural-text';
import { Pager } from '../parts/paging';
import { OutcomeBadge } from '../run-facts';
import { useReaderStore } from '../store/state';
import { Dock } from './frames';

const LONG_TASK = 600;

export function LongText({ text, spoken = true }: { text: string; spoken?: boolean }): ReactNode {
  const [page, setPage] = useState(0);
  const layout = useMemo(() => layOut(pageOf(text, page), spoken), [text, page, spoken]);
  return (
    <div className="part-text">
      <Pager page={page} length={countPoints(text)} onPage={setPage} />
      <NaturalText key={page} layout={layout} lines={Infinity} />
    </div>
  );
}

function Passage(props: { title: ReactNode; text?: string | null; spoken?: boolean }): ReactNode {
  const { title, text, spoken } = props;
  if (!text) return null;
  return (
    <div className="min-w-56 flex-1">
      <h3 className="mb-1 text-xs font-semibold text-muted">{title}</h3>
      <LongText text={text} spoken={spoken} />
    </div>
  );
}

function Folded({ title, text }: { title: string; text?: string | null }): ReactNode {
  const [open, setOpen] = useState(false);
  if (!text) return null;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="text-xs leading-6 font-semibold text-muted">{title}</summary>
      {open && <LongText text={text} />}
    </details>
  );
}

export function TaskPanel(): ReactNode {
  const { run, requests, revealStep } = useReaderStore().getState();
  const { data: context, error } = useLoad([run.id], requests.context);
  const { task, finalAnswer, reference } = context ?? run;
  const closing = context?.closingWords;
  const action = context?.closingAction;
  const at = (verb: string, step: number | undefined): ReactNode =>
    step && (
      <>
        Last {verb}, at <TextButton onClick={() => revealStep(step)}>step {step}</TextButton>
      </>
    );
  const statement = (
    <Passage key="task" title="Task" text={task || 'The source gives no task text.'} />
  );
  const answers = (
    <div key="answers" className="flex flex-wrap gap-4 empty:hidden">
      <Passage title="Final answer" text={finalAnswer} />
      <Passage title={at('said', closing?.step)} text={closing?.text} />
      <Passage title={at('did', action?.step)} text={action?.text} spoken={false} />
      <Passage title="Reference" text={reference} />
    </div>
  );
  const answersFirst =
    task.length >
    (finalAnswer ?? closing?.text ?? '').length + (reference ?? '').length + LONG_TASK;
  return (
    <Dock
      title="Task and answer"
      className="h-[55%]"
      note={
        <>
          <OutcomeBadge outcome={run.outcome} />
          {run.score !== null && <span className="ml-2">Score {Number(run.score.toFixed(4))}</span>}
        </>
      }
    >
      <div
        role="group"
        aria-label="About the run"
        tabIndex={0}
        className="space-y-4 overflow-y-auto p-3 -outline-offset-2"
      >
        {/* A long task would push a short answer out of sight. */}
        {answersFirst ? [answers, statement] : [statement, answers]}
        <Notice tone="danger">{error}</Notice>
        <dl className="grid grid-cols-[auto_1fr] gap-x-4 gap-y-0.5 text-xs">
          {context?.facts.map(({ name, value }, index) => (
            <div key={index} className="contents">
              <dt className="max-w-48 truncate text-muted">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ))}
        </dl>
        <div>
          <Folded title="Tool schemas" text={context?.tools} />
          <Folded title="Other facts from the source" text={context?.metadata} />
        </div>
      </div>
    </Dock>
  );
}
