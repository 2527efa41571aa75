import { useMemo, useState } from 'react';
import type { Diagnosis } from '@/lib/core/api/diagnosis';
import { drawAnswer, type Drawing } from '../answer/annotate';
import { api } from '../api/client';

export type EvidenceView = 'lifecycle' | 'constraints';

export interface RunEvidence {
  /** Absent until it is asked for, so that a person can first make up their own mind. */
  diagnosis?: Diagnosis;
  view: EvidenceView;
  drawings: Drawing[];
  open(unblind: boolean): Promise<void>;
  close(): void;
  show(view: EvidenceView): void;
}

export function useEvidence(target: { project: string; run: string }): RunEvidence {
  const [opened, setOpened] = useState<{ run: string; diagnosis: Diagnosis }>();
  const [view, show] = useState<EvidenceView>('lifecycle');
  const diagnosis = opened?.run === target.run ? opened.diagnosis : undefined;
  const drawings = useMemo(
    () => (diagnosis ? [drawAnswer(diagnosis[view], 'Rules', 'accent')] : []),
    [diagnosis, view],
  );
  async function open(unblind: boolean): Promise<void> {
    const input = { ...target, unblind };
    const found = await api('POST /projects/{project}/runs/{run}/diagnosis', input);
    setOpened({ run: target.run, diagnosis: found });
  }
  return { diagnosis, view, drawings, open, show, close: () => setOpened(undefined) };
}
