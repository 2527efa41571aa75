import { useEffect, useRef, type ReactNode } from 'react';
import { addFinding, addQuote } from '@/lib/core/labels/edit-draft';
import type { Finding } from '@/lib/core/labels/finding';
import { useCommands, type Command } from '../trace/commands';
import { useReaderStore } from '../trace/reader-context';
import { Badge } from '../ui/badge';
import { Button } from '../ui/button';
import { Choice } from '../ui/choice';
import { Select, Textarea } from '../ui/field';
import { Kbd } from '../ui/kbd';
import { useEditor } from './editor';
import { FindingLifecycle, LINK_KINDS, LINK_NAMES, linked } from './finding-lifecycle';
import {
  ClassOptions,
  editableRows,
  LEVELS,
  RemoveButton,
  Section,
  type ListRow,
} from './form-parts';
import { QuoteLink, StepLink } from './step-link';

const LINK_KEYS = { spread: '>', impact: '!', recovery: '<' };

function FindingEditor(row: ListRow<Finding>): ReactNode {
  const { item, change, remove } = row;
  const { form } = useEditor();
  const foreign = item.category && !form.taxonomy.classes.some(({ id }) => id === item.category);
  return (
    <li
      aria-label={`Finding on step ${item.step}`}
      className="flex flex-col gap-1.5 rounded-md border bg-surface p-2"
    >
      <div className="flex items-center gap-2">
        <StepLink step={item.step} />
        {item.credit && <Badge>{item.credit}</Badge>}
        <Select
          aria-label="Category"
          className="h-7! flex-1 text-[13px]"
          value={item.category ?? ''}
          onChange={(event) => change({ category: event.target.value || undefined })}
        >
          <option value="">Category</option>
          {foreign && <option value={item.category}>{item.sourceCategory ?? item.category}</option>}
          <ClassOptions taxonomy={form.taxonomy} />
        </Select>
        <RemoveButton what="this finding" onClick={remove} />
      </div>
      <div className="flex items-center gap-2 text-xs text-muted">
        Impact
        <Choice
          label="Impact"
          className="flex flex-1 text-ink"
          options={LEVELS}
          value={item.impact}
          onChange={(impact) => change({ impact })}
        />
      </div>
      <Textarea
        aria-label="What went wrong"
        placeholder="What went wrong"
        rows={1}
        className="field-sizing-content max-h-32 text-[13px]"
        value={item.description ?? ''}
        onChange={(event) => change({ description: event.target.value })}
      />
      {editableRows(item.evidence, (evidence) => change({ evidence })).map((quote, index) => (
        <div key={index} className="flex items-start gap-1">
          <QuoteLink step={item.step} evidence={quote.item} />
          <RemoveButton what="this quote" onClick={quote.remove} />
        </div>
      ))}
      {form.parts.lifecycle && <FindingLifecycle {...row} />}
    </li>
  );
}

export function FindingsField(): ReactNode {
  const { draft, form, edit, set } = useEditor();
  const reader = useReaderStore();
  const rows = editableRows(draft.findings, (findings) => set({ findings }));
  const add = (): void => edit((now) => addFinding(now, { step: reader.getState().current }));
  const quote = (): void => {
    const { selection } = reader.getState();
    if (selection) edit((now) => addQuote(now, selection));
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

  const list = useRef<HTMLUListElement>(null);
  const known = useRef(rows.length);
  useEffect(() => {
    const added = rows.length === known.current + 1;
    if (added) list.current?.lastElementChild?.scrollIntoView({ block: 'nearest' });
    known.current = rows.length;
  }, [rows.length]);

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
      <ul ref={list} className="flex flex-col gap-2 empty:hidden">
        {rows.map((row, index) => (
          <FindingEditor key={index} {...row} />
        ))}
      </ul>
    </Section>
  );
}
