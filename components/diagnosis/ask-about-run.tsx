import { useState, type ReactNode } from 'react';
import { useAction } from '@/components/api/use-action';
import { useCommandGroup } from '@/components/trace/commands';
import { Button } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';
import type * as Questions from './questions';

/** "Ask about this run" in the reader's side pane. Its code loads when it is opened. */
export function AskAboutRun({ target }: { target: { project: string; run: string } }): ReactNode {
  const [opened, setOpened] = useState<typeof Questions>();
  const action = useAction({ refresh: false });
  const open = (): void => void action.run(() => import('./questions').then(setOpened));
  useCommandGroup('Labels', [{ label: 'Ask about this run', keys: [], run: open }]);
  return (
    <section aria-label="Ask about this run" className="flex flex-col gap-2.5 border-t pt-3">
      <div className="flex items-center justify-between gap-2">
        <h3 className="font-semibold">Ask about this run</h3>
        {!opened && (
          <Button size="sm" aria-busy={action.busy} onClick={open}>
            Ask a judge
          </Button>
        )}
      </div>
      <Notice tone="danger">{action.error}</Notice>
      {opened && <opened.Questions key={target.run} target={target} />}
    </section>
  );
}
