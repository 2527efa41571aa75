import clsx from 'clsx';
import { useRef, type ReactNode } from 'react';
import { problemLine, type ConstraintProblem } from '@/lib/core/constraints/problem';

const EXAMPLE = `version: 1
constraints:
  - id: look-before-refunding
    description: Read an order before refunding it.
    when: { call: refund_order }
    require:
      calledBefore: { tool: get_order, same: order_id }`;

/** A text area with line numbers, and under it problems that lead to their place. */
export function CodeEditor({
  text,
  problems,
  readOnly,
  onChange,
}: {
  text: string;
  problems: ConstraintProblem[];
  readOnly: boolean;
  onChange(text: string): void;
}): ReactNode {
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
