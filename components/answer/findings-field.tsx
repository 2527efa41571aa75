import type { ReactNode } from 'react';
import type { FormSetting } from '@/lib/core/labels/field';
import { useCommands, type Command } from '../trace/commands';
import { useReaderStore } from '../trace/reader-context';
import { Button } from '../ui/button';
import { Kbd } from '../ui/kbd';
import { useEditor } from './editor';
import { FindingEditor } from './finding-editor';
import { LINK_KINDS, LINK_NAMES, linked } from './finding-lifecycle';
import { editableRows, Section } from './form-parts';
import { openFinding } from './open-field';

const LINK_KEYS = { spread: '>', impact: '!', recovery: '<' };

export function FindingsField({ setting }: { setting: FormSetting }): ReactNode {
  const editor = useEditor();
  const { draft, form, set } = editor;
  const reader = useReaderStore();
  const rows = editableRows(draft.findings, (findings) => set({ findings }));
  const add = (): void => openFinding(editor, reader.getState().current);
  const quote = (): void => {
    const { selection } = reader.getState();
    if (selection) openFinding(editor, selection.step, selection);
  };
  const links = LINK_KINDS.map((kind): Omit<Command, 'group'> => ({
    id: `link ${kind}`,
    label: `Latest finding: ${LINK_NAMES[kind].toLowerCase()} this step`,
    keys: [LINK_KEYS[kind]],
    run: () => {
      const { current } = reader.getState();
      const row = rows.findLast(({ item }) => item.step < current);
      row?.change(linked(row.item, kind, current));
    },
  }));
  useCommands(
    [
      { id: 'finding', label: 'Add a finding on this step', keys: ['f'], run: add },
      { id: 'quote', label: 'Quote the selection as evidence', keys: ['q'], run: quote },
      ...(form.parts.lifecycle ? links : []),
    ].map((command) => ({ ...command, group: 'Findings' })),
  );

  return (
    <Section
      title="Findings"
      action={
        <Button size="sm" variant="ghost" onClick={add}>
          Add at this step <Kbd>F</Kbd>
        </Button>
      }
    >
      {rows.length === 0 && (
        <p className="text-xs text-muted">Any error, decisive or not. Select text to quote it.</p>
      )}
      <ul className="flex flex-col gap-2 empty:hidden">
        {rows.map((row, index) => (
          <FindingEditor key={index} {...row} index={index} setting={setting} />
        ))}
      </ul>
    </Section>
  );
}
