import clsx from 'clsx';
import { ChevronDown, ChevronRight, CircleCheck, CircleHelp, CircleX } from 'lucide-react';
import Link from 'next/link';
import { useMemo, useState, type ReactNode } from 'react';
import { useLoad } from '@/components/api/use-api';
import { Kbd, TextButton } from '@/components/ui/button';
import { Notice } from '@/components/ui/status';
import type { RunView } from '@/lib/core/api/steps';
import { formatCount, plural } from '@/lib/core/format';
import {
  fullGrading,
  type GradingView,
  type ShownField,
  type ShownItem,
} from '@/lib/core/reading/grading-view';
import { useCommands } from './commands';
import { useReaderStore } from './store/state';

function Result({ passed }: Pick<ShownItem, 'passed'>): ReactNode {
  const [Icon, label, colour] =
    passed === null
      ? [CircleHelp, 'Result not stated', 'text-muted']
      : passed
        ? [CircleCheck, 'Passed', 'text-ok']
        : [CircleX, 'Failed', 'text-danger'];
  return (
    <Icon role="img" aria-label={label} className={clsx('mt-0.75 size-3.5 shrink-0', colour)}>
      <title>{label}</title>
    </Icon>
  );
}

interface ValueProps {
  text: string | null;
  /** The classes that mark a value that differs. */
  mark?: string;
  full: boolean;
}

function Value({ text, mark, full }: ValueProps): ReactNode {
  if (text === null) return <span className="text-muted italic">none</span>;
  const Text = mark ? 'mark' : 'span';
  return (
    <div className={clsx('font-mono whitespace-pre-wrap', !full && 'line-clamp-3')}>
      <Text className={clsx('rounded-sm box-decoration-clone px-1', mark)}>{text}</Text>
    </div>
  );
}

function Fields({ item, full }: { item: ShownItem; full: boolean }): ReactNode {
  const named = item.fields.some(({ path }) => path);
  const marked = ({ differs }: ShownField): boolean => differs && item.passed === false;
  // Text that has nothing to stand beside, such as a patch or a missing call, takes the whole width.
  const [only] = item.fields;
  if (only && !named && (only.expected === null || only.actual === null)) {
    const wanted = only.actual === null;
    return (
      <div className="flex gap-2">
        <span className="shrink-0 text-muted">{wanted ? 'Expected' : 'Actual'}</span>
        <Value text={only.expected ?? only.actual} full={full} />
      </div>
    );
  }
  return (
    <table className="w-full table-fixed text-left [&_:is(td,th)]:pr-2 [&_:is(td,th)]:align-top [&_th]:font-normal">
      <thead className="text-muted">
        <tr>
          {named && <th className="w-[38%]">Field</th>}
          <th className="pl-1">Expected</th>
          <th className="pl-1">Actual</th>
        </tr>
      </thead>
      <tbody>
        {item.fields.map((field, index) => (
          <tr key={index} className={field.differs ? undefined : 'text-muted'}>
            {named && (
              <th scope="row" className="font-mono">
                {field.path}
              </th>
            )}
            <td>
              <Value
                text={field.expected}
                mark={marked(field) ? 'bg-ok-soft text-ink' : undefined}
                full={full}
              />
            </td>
            <td>
              <Value
                text={field.actual}
                mark={marked(field) ? 'bg-danger-soft text-ink' : undefined}
                full={full}
              />
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Item({ item, full }: { item: ShownItem; full: boolean }): ReactNode {
  const { revealStep } = useReaderStore().getState();
  const { differing, equal } = item.omitted;
  const omitted = [
    differing > 0 && `${plural(differing, 'more field differs', 'more fields differ')}`,
    equal > 0 && `${plural(equal, 'other field matches', 'other fields match')}`,
  ].filter(Boolean);
  const hasFields = item.fields.length > 0;
  const clamp = hasFields ? 'line-clamp-2' : 'line-clamp-4';
  return (
    <li className="flex gap-1.5 py-0.5">
      <Result passed={item.passed} />
      <div className="min-w-0 flex-1">
        <div className="flex flex-wrap gap-x-2">
          <span className={clsx('text-[13px] font-medium', !full && 'line-clamp-2')}>
            {item.name}
          </span>
          {item.steps.map((step, index) => (
            <TextButton key={index} onClick={() => revealStep(step)}>
              step {step}
            </TextButton>
          ))}
          {omitted.length > 0 && <span className="ml-auto text-muted">{omitted.join(', ')}</span>}
        </div>
        {hasFields && <Fields item={item} full={full} />}
        {item.explanation && (
          <p className={clsx(hasFields && 'text-muted', full ? 'whitespace-pre-wrap' : clamp)}>
            {item.explanation}
          </p>
        )}
      </div>
    </li>
  );
}

function describeCounts({ failed, unknown, passed }: GradingView['counts']): string {
  const counts = Object.entries({ failed, passed, 'with no stated result': unknown });
  return counts
    .filter(([, count]) => count > 0)
    .map(
      ([result, count], index) =>
        `${index ? formatCount(count) : plural(count, 'check')} ${result}`,
    )
    .join(', ');
}

function GradingPanel({ brief }: { brief: GradingView }): ReactNode {
  const { run, requests } = useReaderStore().getState();
  const [open, setOpen] = useState(true);
  const [detailed, setDetailed] = useState(false);
  const { data, error } = useLoad([run.id], requests.context, { enabled: detailed });
  const whole = useMemo(() => data?.grading && fullGrading(data.grading), [data]);
  const full = detailed && whole ? whole : undefined;
  const { items, counts } = full ?? brief;
  const unlisted = counts.failed + counts.unknown + (full ? counts.passed : 0) - items.length;
  const title = run.outcome === 'failed' ? 'Why it failed' : 'Grading';
  const toggle = (): void => setOpen(!open);
  useCommands([{ label: `Fold or unfold “${title}”`, keys: ['Y'], group: 'View', run: toggle }]);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <section aria-label={title} className="shrink-0 border-b bg-canvas text-xs leading-5">
      <div className="flex h-7 items-center gap-3 pr-3">
        <button
          type="button"
          aria-expanded={open}
          onClick={toggle}
          className="flex h-full min-w-0 flex-1 items-center gap-1.5 pl-3 text-left whitespace-nowrap -outline-offset-2"
        >
          <Chevron className="size-3.5 shrink-0 text-muted" />
          <span className="text-[13px] font-semibold">{title}</span>
          <span className="truncate text-muted">{describeCounts(counts)}</span>
        </button>
        <TextButton
          className="shrink-0"
          onClick={() => {
            setDetailed(!(open && detailed));
            setOpen(true);
          }}
        >
          {open && detailed ? 'Show less' : 'Show all'}
        </TextButton>
        <Kbd>Shift Y</Kbd>
      </div>
      {open && (items.length > 0 || error) && (
        <div
          role="group"
          aria-label="Checks"
          tabIndex={0}
          className={clsx(
            'overflow-y-auto px-3 pb-1.5 wrap-anywhere -outline-offset-2',
            full ? 'max-h-[45vh]' : 'max-h-[23vh]',
          )}
        >
          <Notice tone="danger">{detailed && error}</Notice>
          <ul>
            {items.map((item, index) => (
              <Item key={index} item={item} full={Boolean(full)} />
            ))}
          </ul>
          {unlisted > 0 && (
            <p className="pl-5 text-muted">
              {plural(unlisted, 'more check is', 'more checks are')} not listed.
            </p>
          )}
        </div>
      )}
    </section>
  );
}

const SETTINGS = { showOutcome: '“The run’s outcome”', showReference: '“The reference answer”' };

/** Why the run got its outcome, above its steps. A run without grading gives them the room. */
export function WhyItFailed({
  grading,
  gradingNeeds,
}: Pick<RunView, 'grading' | 'gradingNeeds'>): ReactNode {
  const { project } = useReaderStore().getState();
  if (grading) return <GradingPanel brief={grading} />;
  if (!gradingNeeds) return null;
  return (
    <p className="shrink-0 border-b bg-canvas px-3 py-1 text-xs text-muted">
      To show why runs failed, turn on {gradingNeeds.map((key) => SETTINGS[key]).join(' and ')} in
      the{' '}
      <Link
        className="link underline"
        prefetch={false}
        href={`/p/${encodeURIComponent(project)}/manage/policy`}
      >
        policy
      </Link>
      .
    </p>
  );
}
