import type { ReactNode } from 'react';
import { formatCount } from '@/lib/core/format';
import { AGENTRX_TAXONOMY } from '@/lib/core/labels/taxonomy-presets';
import { AnswerCard } from '../answer/answer-card';
import { QuoteLink, StepLink } from '../answer/step-link';
import { useAction } from '../api/use-action';
import { useUnblind } from '../api/use-unblind';
import { useCommands } from '../trace/commands';
import { Button } from '../ui/button';
import { Choice } from '../ui/choice';
import { Notice } from '../ui/notice';
import type { EvidenceView, RunEvidence } from './use-evidence';
import { ValidationLog } from './validation-log';

/** What the rules make of a run, in the reader's side pane. */
export function EvidencePanel({ evidence }: { evidence: RunEvidence }): ReactNode {
  const { diagnosis, view } = evidence;
  const action = useAction({ refresh: false });
  const { ask, dialog } = useUnblind();
  const toggle = (): void =>
    diagnosis ? evidence.close() : void action.run(() => ask(evidence.open));
  const verb = diagnosis ? 'Hide' : 'Show';
  useCommands([
    {
      id: 'evidence',
      label: `${verb} the rules' evidence`,
      keys: [],
      group: 'Labels',
      run: toggle,
    },
  ]);

  return (
    <section aria-label="Evidence from rules" className="flex flex-col gap-2.5 border-t pt-3">
      <div className="flex items-center justify-between gap-2">
        <h3 className="font-semibold">Evidence from rules</h3>
        <Button size="sm" aria-busy={action.busy} onClick={toggle}>
          {verb} evidence
        </Button>
      </div>
      <Notice tone="danger">{action.error}</Notice>
      {diagnosis && (
        <Choice<EvidenceView>
          label="Kind of evidence"
          value={view}
          onChange={evidence.show}
          options={[
            { value: 'lifecycle', label: `Lifecycles (${diagnosis.lifecycle.findings.length})` },
            {
              value: 'constraints',
              label: `Validation log (${formatCount(diagnosis.violations)})`,
            },
          ]}
        />
      )}
      {diagnosis && view === 'lifecycle' && (
        <AnswerCard
          title="A method's label, which may be wrong"
          answer={diagnosis.lifecycle}
          taxonomies={[AGENTRX_TAXONOMY]}
          findingsOpen
        />
      )}
      {diagnosis && view === 'constraints' && (
        <ValidationLog
          diagnosis={diagnosis}
          stepLink={(step) => <StepLink step={step} />}
          quoteLink={(step, quote) => <QuoteLink step={step} evidence={quote} />}
        />
      )}
      {dialog}
    </section>
  );
}
