import clsx from 'clsx';
import { useRef, type ReactNode } from 'react';
import { BUILT_IN } from '@/lib/core/constraints/built-in';
import { problemLine, type ConstraintProblem } from '@/lib/core/constraints/problem';
import { LANGUAGE_REFERENCE } from '@/lib/core/constraints/reference';

const EXAMPLE = `version: 1
constraints:
  - id: look-before-refunding
    description: Read an order before refunding it.
    when: { call: refund_order }
    require:
      calledBefore: { tool: get_order, same: order_id }`;

interface CodeEditorProps {
  text: string;
  problems: ConstraintProblem[];
  readOnly: boolean;
  onChange(text: string): void;
}

/** A text area with line numbers, and under it problems that lead to their place. */
export function CodeEditor({ text, problems, readOnly, onChange }: CodeEditorProps): ReactNode {
  const area = useRef<HTMLTextAreaElement>(null);
  const gutter = useRef<HTMLDivElement>(null);
  const lines = text.split('\n');
  const faulty = new Set(problems.map(({ line }) => line));

  function reveal({ line, column }: ConstraintProblem): void {
    const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
    area.current?.focus();
    area.current?.setSelectionRange(start + column - 1, start + (lines[line - 1]?.length ?? 0));
    area.current?.scrollTo({ top: (area.current.scrollHeight * (line - 6)) / lines.length });
  }

  return (
    <>
      <div className="flex h-104 overflow-hidden rounded-md border border-line-strong font-mono text-xs leading-5 outline-accent focus-within:outline-2">
        <div
          ref={gutter}
          aria-hidden
          className="w-10 shrink-0 overflow-hidden border-r bg-sunken pt-2 pb-8 text-right text-muted select-none"
        >
          {lines.map((_, index) => (
            <div
              key={index}
              className={clsx(
                'pr-2',
                faulty.has(index + 1) && 'bg-danger-soft font-bold text-danger',
              )}
            >
              {index + 1}
            </div>
          ))}
        </div>
        <textarea
          ref={area}
          aria-label="Constraints"
          aria-invalid={problems.length > 0}
          wrap="off"
          spellCheck={false}
          autoCapitalize="off"
          readOnly={readOnly}
          placeholder={EXAMPLE}
          value={text}
          onChange={(event) => onChange(event.target.value)}
          onScroll={(event) => gutter.current?.scrollTo({ top: event.currentTarget.scrollTop })}
          className="min-w-0 flex-1 resize-none bg-surface px-3 py-2 outline-none placeholder:text-faint"
        />
      </div>
      {problems.length > 0 && (
        <div
          role="alert"
          className="flex flex-col gap-1 rounded-md bg-danger-soft px-3 py-2 text-danger"
        >
          {problems.map((problem, index) => (
            <button
              key={index}
              type="button"
              className="text-left wrap-anywhere first-letter:uppercase hover:underline"
              onClick={() => reveal(problem)}
            >
              {problemLine(problem)}
            </button>
          ))}
        </div>
      )}
    </>
  );
}

const SECTIONS = [
  ...LANGUAGE_REFERENCE,
  {
    title: 'Built-in rules, on unless listed under "disable"',
    forms: Object.entries(BUILT_IN).map(([id, { description }]) => [id, description]),
  },
];

export function LanguageHelp(): ReactNode {
  return (
    <details className="border-t pt-3">
      <summary className="font-medium">How to write a constraint</summary>
      <p className="mt-2 max-w-3xl text-muted">
        Give it an <code>id</code>, a <code>description</code>, a trigger under <code>when</code>{' '}
        and a check under <code>require</code>. A check in plain words goes under <code>judge</code>
        , and only the constraint-judge method makes it. A check that the run so far cannot decide
        is not a violation.
      </p>
      {SECTIONS.map(({ title, forms }) => (
        <section key={title} className="mt-3">
          <h3 className="mb-1 text-xs font-semibold text-muted">{title}</h3>
          <dl className="grid grid-cols-2 items-baseline gap-x-4 gap-y-1 text-[13px]">
            {forms.map(([form, meaning]) => (
              <div key={form} className="contents">
                <dt className="font-mono text-xs">{form}</dt>
                <dd>{meaning}</dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </details>
  );
}
