import type { ReactNode } from 'react';
import { StepLink } from '@/components/answer/form-parts';
import { tallyText, VerdictBadge } from '@/components/releases/replay-verdict';
import type { TriedStep } from '@/lib/core/replay/tried-steps';

const CHANGES: Record<TriedStep['change'], string> = {
  final: 'With the final correction',
  correction: 'With a correction',
  afresh: 'Decided afresh',
};

function Conclusion({ tried }: { tried: TriedStep[] }): ReactNode {
  const confirmed = tried.find(({ verdict }) => verdict === 'confirmed');
  const succeeded = tried.find(({ changed }) => changed.succeeded > 0);
  if (!succeeded) return <p>No rerun from a changed step succeeded.</p>;
  return (
    <p>
      {confirmed ? (
        <>
          <StepLink step={confirmed.step} /> is the earliest tried at which a change made the run
          succeed more often than luck explains.
        </>
      ) : (
        'No change has been shown to do better than leaving its step unchanged.'
      )}
      {succeeded.step !== confirmed?.step && (
        <>
          {' '}
          <StepLink step={succeeded.step} /> is the earliest from which any rerun succeeded, which
          can be luck.
        </>
      )}
    </p>
  );
}

/** The steps of a run that were tried by replay, in the reader's side pane. */
export function ReplayEvidence({ tried }: { tried: TriedStep[] }): ReactNode {
  if (tried.length === 0) return null;
  return (
    <section aria-label="Evidence from replay" className="flex flex-col gap-2 border-y py-3">
      <h3 className="font-semibold">Evidence from replay</h3>
      <Conclusion tried={tried} />
      <ul className="flex flex-col gap-2">
        {tried.map(({ step, change, text, changed, control, verdict }, at) => (
          <li key={at} className="grid grid-cols-[3.5rem_minmax(0,1fr)_auto] items-start gap-x-2">
            <StepLink step={step} className="link text-left whitespace-nowrap" />
            <div>
              <p>{CHANGES[change]}</p>
              <p className="text-xs text-muted tabular-nums">
                {tallyText(changed)} succeeded
                {control.reruns > 0 && `, against ${tallyText(control)} unchanged`}
              </p>
              {text && (
                <p title={text} className="truncate font-mono text-xs text-muted">
                  {text}
                </p>
              )}
            </div>
            <VerdictBadge verdict={verdict} />
          </li>
        ))}
      </ul>
    </section>
  );
}
