import type { ReactNode } from 'react';
import { useLoad } from '@/components/api/use-api';
import { DiffView } from '@/components/trace/diff-view';
import { useReader } from '@/components/trace/store/state';
import type { Correction } from '@/lib/core/labels/answer';
import type { Step } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';

/** A step's full text. It is undefined while it loads, and null if loading failed. */
export function useStep(number: number): Step | null | undefined {
  const loadStep = useReader((state) => state.loadStep);
  const run = useReader((state) => state.run.id);
  const { data, error } = useLoad([run, number], () => loadStep(number));
  return error ? null : data;
}

export function CorrectionDiff({ correction }: { correction: Correction }): ReactNode {
  const part = useStep(correction.step)?.parts[correction.part];
  return part && <DiffView before={partText(part)} after={correction.text} />;
}
