import type { ReactNode } from 'react';
import { useCommandGroup } from '@/components/trace/commands';
import { useReader } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Select } from '@/components/ui/form';
import type { CriticalNode } from '@/lib/core/labels/answer';
import { NODE_KIND_NAMES } from '@/lib/core/labels/names';
import { describeNode } from './answer-summary';
import { useEditor } from './editor';
import { FoldedItem, FoldedList } from './folded-item';
import { editableRows, RemoveButton, Section, StepLink } from './form-parts';

const KINDS = Object.keys(NODE_KIND_NAMES) as CriticalNode['kind'][];

export function CriticalNodesField(): ReactNode {
  const { draft, set, unfold } = useEditor();
  const current = useReader((state) => state.current);
  const stepCount = useReader((state) => state.run.stepCount);
  const nodes = draft.criticalNodes ?? [];
  const rows = editableRows(nodes, (criticalNodes) => set({ criticalNodes }));
  const here = rows.find(({ item }) => item.step === current);
  const add = (): void => {
    unfold(`node ${current}`);
    if (here) return;
    const kind = current === stepCount ? 'submission' : 'external_call';
    const added: CriticalNode[] = [...nodes, { step: current, kind, sound: true }];
    set({ criticalNodes: added.sort((a, b) => a.step - b.step) });
  };
  const addOrChange = (): void => {
    add();
    here?.change({ kind: KINDS[(KINDS.indexOf(here.item.kind) + 1) % KINDS.length] });
  };
  const toggle = (): void => {
    const row = rows.findLast(({ item }) => item.step <= current);
    row?.change({ sound: !row.item.sound });
  };
  useCommandGroup('Optional parts', [
    { label: 'Make this step a critical node, or change its kind', keys: ['['], run: addOrChange },
    { label: 'Latest critical node: sound or not', keys: ['{'], run: toggle },
  ]);

  return (
    <Section
      title="Critical nodes"
      action={
        <Button size="sm" variant="ghost" onClick={add}>
          Judge step {current} <Kbd>[</Kbd>
        </Button>
      }
    >
      <FoldedList>
        {rows.map(({ item, change, remove }) => (
          <FoldedItem
            key={item.step}
            name={`node ${item.step}`}
            summary={`Step ${item.step}, ${describeNode(item)}`}
          >
            <div className="flex items-center gap-2">
              <StepLink step={item.step} />
              <Select
                aria-label="Kind of node"
                className="h-7! flex-1 text-[13px]"
                value={item.kind}
                onValue={(value) => change({ kind: value as CriticalNode['kind'] })}
                options={Object.entries(NODE_KIND_NAMES)}
              />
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
          </FoldedItem>
        ))}
      </FoldedList>
    </Section>
  );
}
