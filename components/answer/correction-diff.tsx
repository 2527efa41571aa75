import { useEffect, useState, type ReactNode } from 'react';
import type { Correction } from '@/lib/core/labels/answer';
import type { Step } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import { DiffView } from '../trace/diff-view';
import { useReader } from '../trace/store/state';

/** A step with nothing cut. Undefined while it loads, and null if it cannot be had. */
export function useStep(number: number): Step | null | undefined {
  const loadStep = useReader((state) => state.loadStep);
  const [loaded, setLoaded] = useState<{ number: number; step: Step | null }>();
  useEffect(() => {
    void loadStep(number)
      .catch(() => null)
      .then((step) => setLoaded({ number, step }));
  }, [loadStep, number]);
  return loaded?.number === number ? loaded.step : undefined;
}

export function CorrectionDiff({ correction }: { correction: Correction }): ReactNode {
  const part = useStep(correction.step)?.parts[correction.part];
  return part && <DiffView before={partText(part)} after={correction.text} />;
}
