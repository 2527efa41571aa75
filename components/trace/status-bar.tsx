import { useContext, useEffect, type ReactNode } from 'react';
import { Button, Kbd } from '@/components/ui/button';
import { AnnotationsContext } from './annotations';
import { traceSelection } from './reading-commands';
import { useReader, useReaderStore } from './store/state';

const PILL = 'pointer-events-auto flex items-center gap-1 rounded-lg border shadow-lg select-none';
const STATUS_TIME = 2500;

/** Floats over the foot of the steps: what a selection offers, what a key did, what failed. */
export function StatusBar(): ReactNode {
  const store = useReaderStore();
  const { onQuote } = useContext(AnnotationsContext);
  const selection = useReader((state) => state.selection);
  const status = useReader((state) => state.status);
  const problem = useReader((state) => state.problem);
  useEffect(() => {
    if (!status) return;
    const timer = setTimeout(() => store.setState({ status: null }), STATUS_TIME);
    return () => clearTimeout(timer);
  }, [store, status]);

  return (
    <div className="pointer-events-none absolute inset-x-4 bottom-3 z-20 flex flex-col items-center gap-2">
      <div role="status">
        {status && (
          <p className={`${PILL} bg-ink px-3 py-1.5 text-xs text-surface`}>{status.text}</p>
        )}
      </div>
      {problem && (
        <div role="alert" className={`${PILL} gap-3 bg-danger-soft py-1 pr-1 pl-3 text-danger`}>
          Part of this run did not load. {problem}
          <Button size="sm" onClick={() => void store.getState().loadRest()}>
            Try again
          </Button>
        </div>
      )}
      {selection && (
        // A press would otherwise clear the selection before the click lands.
        <div className={`${PILL} bg-surface p-1`} onMouseDown={(event) => event.preventDefault()}>
          <Button variant="ghost" size="sm" onClick={() => traceSelection(store)}>
            Where did this come from? <Kbd>V</Kbd>
          </Button>
          {onQuote && (
            <Button variant="ghost" size="sm" onClick={() => onQuote(selection)}>
              Quote as evidence <Kbd>Q</Kbd>
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
