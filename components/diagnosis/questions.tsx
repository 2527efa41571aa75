import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { StepLink, StepLinks } from '@/components/answer/form-parts';
import { ActionButton } from '@/components/api/actions';
import { api, isRunning } from '@/components/api/client';
import { useAction } from '@/components/api/use-action';
import { useApi } from '@/components/api/use-api';
import { WorkerNotice } from '@/components/api/worker-notice';
import { UnlessArchived } from '@/components/ui/archived';
import { Button } from '@/components/ui/button';
import { Form, Select, Textarea } from '@/components/ui/form';
import { Badge, Notice } from '@/components/ui/status';
import type { Question } from '@/lib/core/api/questions';

type Target = { project: string; run: string };

const POLL_MS = 700;

/** The answer stays plain text. Only the steps that were checked to be in the run become links. */
function Answer({ answer, steps }: Pick<Question, 'answer' | 'steps'>): ReactNode {
  const pieces = (answer ?? '').split(/\b(step \d+)\b/i);
  return (
    <>
      <p className="whitespace-pre-wrap">
        {pieces.map((piece, index) => {
          const step = Number(piece.slice('step '.length));
          if (index % 2 === 0 || !steps.includes(step)) return piece;
          return (
            <StepLink key={index} step={step}>
              {piece}
            </StepLink>
          );
        })}
      </p>
      {steps.length > 0 && (
        <p className="flex flex-wrap gap-x-2 text-xs">
          <span className="text-muted">Cites:</span>
          <StepLinks steps={steps} />
        </p>
      )}
    </>
  );
}

function QuestionCard({ asked, cancel }: { asked: Question; cancel(): Promise<void> }): ReactNode {
  return (
    <li className="flex flex-col gap-1.5 rounded-md border bg-surface p-2.5 text-[13px] wrap-anywhere">
      <p className="font-medium whitespace-pre-wrap">{asked.question}</p>
      <p className="flex items-center gap-1.5 text-xs font-semibold text-muted">
        <Badge>Model</Badge> {asked.judge}
      </p>
      {asked.answer !== null && <Answer {...asked} />}
      <Notice tone="danger">{asked.status === 'failed' && asked.error}</Notice>
      {asked.status === 'cancelled' && <p className="text-muted">Cancelled.</p>}
      {isRunning(asked) && (
        <div className="flex flex-wrap items-center justify-between gap-2">
          <p role="status" className="text-muted">
            {asked.status === 'queued' ? 'Waiting for its turn…' : 'Reading the run…'}
          </p>
          <ActionButton size="sm" refresh={false} run={cancel}>
            Cancel
          </ActionButton>
        </div>
      )}
      {isRunning(asked) && <WorkerNotice />}
    </li>
  );
}

/** Ctrl Enter asks too, and must not go on to submit the review beside it. */
function askOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** A person's own questions about a run, newest first, under the form for another. */
export function Questions({ target }: { target: Target }): ReactNode {
  const [question, setQuestion] = useState('');
  const action = useAction({ refresh: false });
  const { data, error, reload } = useApi('GET /projects/{project}/runs/{run}/questions', target, {
    refetchInterval: ({ state }) => (state.data?.questions.some(isRunning) ? POLL_MS : false),
  });
  if (!data) return <Notice tone="danger">{error}</Notice>;
  const { judges, unavailable, marksAssisted, questions } = data;

  async function ask(judge: string): Promise<void> {
    const input = { ...target, question, judge: judge || undefined };
    await api('POST /projects/{project}/runs/{run}/questions', input);
    setQuestion((now) => (now === question ? '' : now));
    reload();
  }
  async function cancel(job: string): Promise<void> {
    await api('POST /projects/{project}/runs/{run}/questions/{job}/cancel', { ...target, job });
    reload();
  }
  return (
    <>
      <Notice>{unavailable}</Notice>
      {!unavailable && (
        <UnlessArchived>
          <Form onFields={(field) => action.run(() => ask(field('judge')))}>
            <Notice tone="warn">
              {marksAssisted && 'If you ask, your review of this run is marked as assisted.'}
            </Notice>
            <Textarea
              autoFocus
              required
              aria-label="Question"
              placeholder="Where did the refund amount come from?"
              rows={2}
              value={question}
              onValue={setQuestion}
              onKeyDown={askOnEnter}
            />
            <div className="flex items-center justify-between gap-2">
              {judges.length > 1 ? (
                <Select name="judge" aria-label="Judge" className="min-w-0" options={judges} />
              ) : (
                <p className="text-xs text-muted">Only you can read the answer.</p>
              )}
              <Button type="submit" size="sm" disabled={action.busy || questions.some(isRunning)}>
                Ask
              </Button>
            </div>
          </Form>
        </UnlessArchived>
      )}
      <Notice tone="danger">{action.error ?? error}</Notice>
      <ul className="flex flex-col gap-2 empty:hidden">
        {questions.map((asked) => (
          <QuestionCard key={asked.job} asked={asked} cancel={() => cancel(asked.job)} />
        ))}
      </ul>
    </>
  );
}
