import type { ReactNode } from 'react';
import type { Correction } from '@/lib/core/labels/answer';
import { partText } from '@/lib/core/trace/text';
import { DiffView } from '../trace/diff-view';
import { useStep } from './use-step';

export function CorrectionDiff({ correction }: { correction: Correction }): ReactNode {
  const part = useStep(correction.step)?.parts[correction.part];
  return part && <DiffView before={partText(part)} after={correction.text} />;
}
