import { useRef, type ComponentType, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { useCommandGroup, type Command } from '@/components/trace/commands';
import { useReaderStore } from '@/components/trace/store/state';
import { Button, Kbd } from '@/components/ui/button';
import { Choice } from '@/components/ui/choice';
import { Select, Textarea } from '@/components/ui/form';
import { Badge } from '@/components/ui/status';
import { categoryName } from '@/lib/core/labels/compare-classes';
import type { FormSetting } from '@/lib/core/labels/field';
import { findingSchema, type Finding } from '@/lib/core/labels/finding';
import { shownFields } from '@/lib/core/labels/shown-fields';
import { readable } from '@/lib/core/trace/text';
import { findingFacts } from './answer-summary';
import { openFinding, useEditor, useOpenedField } from './editor';
import { FindingLifecycle, LINK_KINDS, LINK_NAMES, linked, SEVERITIES } from './finding-lifecycle';
import { FoldedItem, FoldedList } from './folded-item';
import {
  ClassOptions,
  controlsFor,
  editableRows,
  LEVELS,
  nextChoice,
  QuoteLink,
  RemoveButton,
  Section,
  StepLink,
  type ListRow,
} from './form-parts';

type Row = ListRow<Finding> & { index: number };

function Heading({ item, change, remove }: Row): ReactNode {
  const { draft, form } = useEditor();
  const { taxonomy } = form;
  const foreign = item.category && !taxonomy.classes.some(({ id }) => id === item.category);
  return (
    <div className="flex items-center gap-2">
      <StepLink step={item.step} />
      {item.credit && <Badge>{item.credit}</Badge>}
      <Select
        aria-label="Category"
        className="h-7! flex-1 text-[13px]"
        value={item.category ?? ''}
        onValue={(value) => change({ category: value || undefined, sourceCategory: undefined })}
      >
        <option value="">Category</option>
        {foreign && <option value={item.category}>{categoryName(item, draft, [taxonomy])}</option>}
        <ClassOptions taxonomy={taxonomy} />
      </Select>
      <RemoveButton what="this finding" onClick={remove} />
    </div>
  );
}

function SourceCategory({ item }: Row): ReactNode {
  return <p className="text-xs text-muted">The source calls it “{item.sourceCategory}”.</p>;
}

function Impact({ item, change }: Row): ReactNode {
  return (
    <div className="flex items-center gap-2 text-xs text-muted">
      Impact <Kbd>Shift I</Kbd>
      <Choice
        label="Impact"
        className="flex flex-1 text-ink"
        options={LEVELS}
        value={item.impact}
        onChange={(impact) => change({ impact })}
      />
    </div>
  );
}

function Description({ item, change, index }: Row): ReactNode {
  const box = useOpenedField<HTMLTextAreaElement>(`finding ${index}`);
  return (
    <Textarea
      ref={box}
      aria-label="What went wrong"
      placeholder="What went wrong. Esc leaves the field."
      rows={1}
      className="field-sizing-content max-h-32 text-[13px]"
      value={item.description ?? ''}
      onValue={(description) => change({ description })}
    />
  );
}

function Actor({ item, change }: Row): ReactNode {
  return (
    <p className="flex items-center justify-between gap-1 text-xs text-muted">
      Actor: {item.actor}
      <RemoveButton what="the actor" onClick={() => change({ actor: undefined })} />
    </p>
  );
}

function Quotes({ item, change }: Row): ReactNode {
  return editableRows(item.evidence, (evidence) => change({ evidence })).map((quote, index) => (
    <div key={index} className="flex items-start gap-1">
      <QuoteLink step={item.step} evidence={quote.item} />
      <RemoveButton what="this quote" onClick={quote.remove} />
    </div>
  ));
}

/** What draws each field of a finding, in the order on screen. */
const CONTROLS: Record<keyof Finding, ComponentType<Row>> = {
  step: Heading,
  credit: Heading,
  category: Heading,
  sourceCategory: SourceCategory,
  impact: Impact,
  description: Description,
  actor: Actor,
  evidence: Quotes,
  severity: FindingLifecycle,
  spreadTo: FindingLifecycle,
  impactAt: FindingLifecycle,
  recoveredAt: FindingLifecycle,
};

function Summary({ item }: Row): ReactNode {
  const { draft, form } = useEditor();
  const facts = findingFacts(item, { answer: draft, taxonomies: [form.taxonomy] });
  if (item.sourceCategory && !facts.includes(item.sourceCategory))
    facts.push(`“${item.sourceCategory}” in the source`);
  return (
    <>
      <span className="font-medium">Step {item.step}</span>{' '}
      <span className="text-muted">{facts.join(' · ')}</span>{' '}
      <span className="block">{item.description}</span>
      {item.evidence?.map(({ quote }, index) => (
        <q key={index} className="block truncate font-mono text-muted">
          {readable(quote)}
        </q>
      ))}
    </>
  );
}

function FindingEditor({ setting, ...row }: Row & { setting: FormSetting }): ReactNode {
  const { draft } = useEditor();
  const shown = shownFields(findingSchema, row.item, draft, setting);
  return (
    <FoldedItem
      name={`finding ${row.index}`}
      label={`Finding on step ${row.item.step}`}
      summary={<Summary {...row} />}
    >
      {controlsFor(CONTROLS, shown).map(([key, Control]) => (
        <Control key={key} {...row} />
      ))}
    </FoldedItem>
  );
}

const LINK_KEYS = { spread: '>', impact: '!', recovery: '<' };

export function FindingsField({ setting }: { setting: FormSetting }): ReactNode {
  const editor = useEditor();
  const { draft, form, set, unfolded, unfold } = editor;
  const list = useRef<HTMLDivElement>(null);
  const reader = useReaderStore();
  const rows = editableRows(draft.findings, (findings) => set({ findings }));
  const add = (): void => openFinding(editor, reader.getState().current);
  const quote = (): void => {
    const { selection } = reader.getState();
    if (selection) openFinding(editor, selection.step, selection);
  };
  /** Keys change a finding on the current step, or else the unfolded one, or else the latest. */
  const onFinding = (act: (row: ListRow<Finding>) => void) => (): void => {
    const { current, showStatus } = reader.getState();
    const open = rows.find((_, index) => unfolded === `finding ${index}`);
    const latest = rows.findLast(({ item }) => item.step <= current);
    const row =
      latest?.item.step === current && open?.item.step !== current ? latest : (open ?? latest);
    if (!row) return showStatus('Press F to add a finding first.');
    flushSync(() => unfold(`finding ${rows.indexOf(row)}`));
    act(row);
  };
  const severity = {
    label: 'Severity: minor, critical or none',
    keys: ['*'],
    run: onFinding(({ item, change }) =>
      change({ severity: nextChoice(SEVERITIES, item.severity) }),
    ),
  };
  const links = LINK_KINDS.map((kind): Omit<Command, 'group'> => ({
    label: `Latest finding: ${LINK_NAMES[kind].toLowerCase()} this step`,
    keys: [LINK_KEYS[kind]],
    run: () => {
      const { current } = reader.getState();
      const row = rows.findLast(({ item }) => item.step < current);
      row?.change(linked(row.item, kind, current));
    },
  }));
  useCommandGroup('Findings', [
    { label: 'Add a finding on this step', keys: ['f'], run: add },
    { label: 'Quote the selection as evidence', keys: ['q'], run: quote },
    {
      label: 'Choose the category',
      keys: ['#'],
      run: onFinding((row) => list.current?.querySelectorAll('select')[rows.indexOf(row)]?.focus()),
    },
    {
      label: 'Impact: low, medium, high or none',
      keys: ['I'],
      run: onFinding(({ item, change }) => change({ impact: nextChoice(LEVELS, item.impact) })),
    },
    ...(form.parts.lifecycle ? [severity, ...links] : []),
  ]);

  return (
    <Section
      title="Findings"
      action={
        <Button
          size="sm"
          variant="ghost"
          title="Any error, decisive or not. Select text to quote it."
          onClick={add}
        >
          Add at this step <Kbd>F</Kbd>
        </Button>
      }
    >
      <div ref={list} className="contents">
        <FoldedList>
          {rows.map((row, index) => (
            <FindingEditor key={index} {...row} index={index} setting={setting} />
          ))}
        </FoldedList>
      </div>
    </Section>
  );
}
