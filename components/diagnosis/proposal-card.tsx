import { useState, type ReactNode } from 'react';
import { api } from '@/components/api/client';
import { JobProgress } from '@/components/api/job-progress';
import { useAction } from '@/components/api/use-action';
import { WithProjectDraft, type DraftEditor } from '@/components/drafts/project-draft';
import { SaveProblems } from '@/components/drafts/save-status';
import { Button } from '@/components/ui/button';
import { Field, Textarea } from '@/components/ui/form';
import { Card } from '@/components/ui/page';
import { Notice } from '@/components/ui/status';
import type { ProposalView } from '@/lib/core/api/diagnosis';
import type { JobView } from '@/lib/core/api/jobs';
import { plural } from '@/lib/core/format';
import type { Draft } from './trial-card';

const TITLE = 'Have a model propose some';

interface Props {
  draft: Draft;
  job?: string;
  onJob(job?: string): void;
  onText(text: string): void;
}

function ProposalForm({
  draft,
  job,
  onJob,
  onText,
  policyEditor,
}: Props & { policyEditor: DraftEditor<{ text: string }> }): ReactNode {
  const { project, text, run } = draft;
  const action = useAction({ refresh: false });
  const policy = policyEditor.draft.text;
  const [proposal, setProposal] = useState<ProposalView>();

  async function start(): Promise<void> {
    setProposal(undefined);
    await draft.requireValid();
    const input = { project, text, policy, run };
    onJob((await api('POST /projects/{project}/constraints/proposals', input)).job);
  }
  async function collect({ id, status }: JobView): Promise<void> {
    try {
      if (status === 'cancelled') return;
      const made = await api('GET /projects/{project}/constraints/proposals/{job}', {
        project,
        job: id,
      });
      setProposal(made);
      onText(made.text);
    } finally {
      onJob(undefined);
    }
  }

  return (
    <div className="flex flex-col gap-3">
      <Field label="Policy document">
        <Textarea
          rows={5}
          placeholder="Paste the rules that the agent was given."
          value={policy}
          onValue={(text) => policyEditor.edit({ text })}
        />
      </Field>
      <SaveProblems
        sync={policyEditor.sync}
        draft={policyEditor.draft}
        name="the policy document"
        parts={(each) => ({ 'Policy document': each.text })}
      />
      {job ? (
        <JobProgress
          project={project}
          job={job}
          onEnd={(ended) => void action.run(() => collect(ended))}
        />
      ) : (
        <Button className="self-start" disabled={action.busy} onClick={() => action.run(start)}>
          Propose constraints
        </Button>
      )}
      <Notice tone="danger">{action.error}</Notice>
      <Notice tone={proposal?.added ? 'ok' : 'neutral'}>
        {proposal &&
          (proposal.added
            ? `${plural(proposal.added, 'constraint')} added at the end of the text. Read, edit and try before you save.`
            : 'The model proposed nothing that can be used.')}
      </Notice>
      {proposal?.dropped.map(({ id, cause }, index) => (
        <Notice key={index} tone="warn">
          Left out <code>{id}</code>: {cause}
        </Notice>
      ))}
    </div>
  );
}

export function ProposalCard({ hasModel, ...props }: Props & { hasModel: boolean }): ReactNode {
  if (!hasModel) {
    return (
      <Card title={TITLE}>
        <p className="text-muted">
          No model is set up. The operator names one in <code>FAULTLINE_MODEL_URL</code> and{' '}
          <code>FAULTLINE_MODEL_NAME</code>.
        </p>
      </Card>
    );
  }
  return (
    <Card
      title={TITLE}
      description="The operator's model is sent this policy, and the tool schemas and first steps of the run chosen above."
    >
      <WithProjectDraft project={props.draft.project} subject="policy-document">
        {(editor) => <ProposalForm {...props} policyEditor={editor} />}
      </WithProjectDraft>
    </Card>
  );
}
