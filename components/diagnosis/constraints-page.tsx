'use client';

import { useEffect, useState, type ReactNode } from 'react';
import type { StoredConstraints } from '@/lib/core/api/diagnosis';
import type { ConstraintProblem } from '@/lib/core/constraints/problem';
import { plural } from '@/lib/core/format';
import type { Policy } from '@/lib/core/protocol/policy';
import { api } from '../api/client';
import { useAction } from '../api/use-action';
import { Button } from '../ui/button';
import { Notice } from '../ui/notice';
import { Card, Page } from '../ui/page';
import { AssistCard } from './assist-card';
import { CodeEditor } from './code-editor';
import { LanguageHelp } from './language-help';
import { ProposalCard } from './proposal-card';
import { TrialCard, type Draft } from './trial-card';

type Reading = { text: string; constraints: number; problems: ConstraintProblem[] };

function useLeaveWarning(unsaved: boolean): void {
  useEffect(() => {
    if (!unsaved) return;
    const warn = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', warn);
    return () => removeEventListener('beforeunload', warn);
  }, [unsaved]);
}

export function ConstraintsPage({
  project,
  policy,
  stored,
}: {
  project: string;
  policy: Policy;
  stored: StoredConstraints;
}): ReactNode {
  const action = useAction({ refresh: false });
  const [saved, setSaved] = useState({ text: stored.text, revision: stored.revision });
  const [text, setText] = useState(stored.text);
  const [reading, setReading] = useState<Reading>();
  const [run, setRun] = useState<string>();
  const [job, setJob] = useState<string>();
  const unsaved = text !== saved.text;
  useLeaveWarning(unsaved);

  async function validate(): Promise<boolean> {
    const read = await api('POST /projects/{project}/constraints/validation', { project, text });
    setReading({ ...read, text });
    return read.problems.length === 0;
  }
  async function save(): Promise<void> {
    if (!(await validate())) return;
    const input = { project, text, basedOn: saved.revision };
    const { revision } = await api('PUT /projects/{project}/constraints', input);
    setSaved({ text, revision });
  }
  async function requireValid(): Promise<void> {
    if (!(await validate())) throw new Error('Put right the problems listed under the text first.');
  }

  const draft: Draft = { project, text, run, requireValid };
  const isValid = reading?.text === text && reading.problems.length === 0;
  const status = [
    isValid && `Valid: ${plural(reading.constraints, 'constraint')}.`,
    unsaved
      ? 'Not saved.'
      : saved.revision
        ? `Saved as revision ${saved.revision}.`
        : 'Only the built-in rules apply so far.',
  ];
  return (
    <Page
      title="Constraints"
      description="Rules that every run is checked against. They feed the evidence in the reader, evaluations, live warnings and assisted review."
    >
      <Card>
        <div className="flex flex-col gap-3">
          <CodeEditor
            text={text}
            problems={reading?.problems ?? []}
            readOnly={job !== undefined}
            onChange={setText}
          />
          <Notice tone="danger">{action.error}</Notice>
          <div className="flex items-center gap-2">
            <Button
              variant="primary"
              disabled={action.busy || !unsaved}
              onClick={() => action.run(save)}
            >
              Save constraints
            </Button>
            <Button disabled={action.busy} onClick={() => action.run(validate)}>
              Validate
            </Button>
            <p role="status" className="ml-1 text-muted">
              {status.filter(Boolean).join(' ')}
            </p>
          </div>
          <LanguageHelp />
        </div>
      </Card>
      <TrialCard draft={draft} onRun={setRun} />
      <ProposalCard
        draft={draft}
        hasModel={stored.hasModel}
        job={job}
        onJob={setJob}
        onText={setText}
      />
      <AssistCard project={project} policy={policy} />
    </Page>
  );
}
