import { useEffect, useState } from 'react';
import { errorMessage } from '@/lib/core/errors';

interface Loaded<T> {
  value?: T;
  problem?: string;
}

/** What `load` gives, asked for again whenever `load` changes. */
export function useLoaded<T>(load: () => Promise<T>): Loaded<T> {
  const [answer, setAnswer] = useState<Loaded<T> & { load: typeof load }>();
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setAnswer({ load, value }),
      (error) => wanted && setAnswer({ load, problem: errorMessage(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [load]);
  return answer?.load === load ? answer : {};
}
