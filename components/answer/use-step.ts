import { useEffect, useState } from 'react';
import type { Step } from '@/lib/core/trace/step';
import { useReader } from '../trace/reader-context';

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
