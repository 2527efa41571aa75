import type { ReactNode } from 'react';
import { BUILT_IN } from '@/lib/core/constraints/built-in';
import { LANGUAGE_REFERENCE } from '@/lib/core/constraints/reference';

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
