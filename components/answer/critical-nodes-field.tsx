import type { ReactNode } from 'react';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { Button } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Select } from '@/components/ui/form';
import type { CriticalNode } from '@/lib/core/labels/answer';
import { NODE_KIND_NAMES } from '@/lib/core/labels/names';
import { useEditor } from './editor';
import { editableRows, RemoveButton, Section, StepLink } from './form-parts';

export function CriticalNodesField(): ReactNode {
  const { draft, set } = useEditor();
  const current = useReader((state) => state.current);
  const stepCount = useReader((state) => state.run.stepCount);
  const nodes = draft.criticalNodes ?? [];
  const add = (): void => {
    if (nodes.some((node) => node.step === current)) return;
    const kind = current === stepCount ? 'submission' : 'external_call';
    const added: CriticalNode[] = [...nodes, { step: current, kind, sound: true }];
    set({ criticalNodes: added.sort((a, b) => a.step - b.step) });
  };
  useCommandGroup('Answer', [
    { id: 'node', label: 'Judge this step as a critical node', keys: ['['], run: add },
  ]);

  return (
    <Section
      title="Critical nodes"
      action={
        <Button size="sm" variant="ghost" onClick={add}>
          Judge step {current}
        </Button>
      }
    >
      {editableRows(nodes, (criticalNodes) => set({ criticalNodes })).map(
        ({ item, change, remove }) => (
          <div key={item.step} className="flex flex-col gap-1.5 rounded-md border bg-surface p-2">
            <div className="flex items-center gap-2">
              <StepLink step={item.step} />
              <Select
                aria-label="Kind of node"
                className="h-7! flex-1 text-[13px]"
                value={item.kind}
                onChange={(event) => change({ kind: event.target.value as CriticalNode['kind'] })}
              >
                {Object.entries(NODE_KIND_NAMES).map(([kind, name]) => (
                  <option key={kind} value={kind}>
                    {name}
                  </option>
                ))}
              </Select>
              <RemoveButton what="this node" onClick={remove} />
            </div>
            <Choice
              label={`Judgement of step ${item.step}`}
              value={item.sound}
              onChange={(sound) => change({ sound })}
              options={[
                { value: true, label: 'Sound' },
                { value: false, label: 'Not sound' },
              ]}
            />
          </div>
        ),
      )}
    </Section>
  );
}
