import clsx from 'clsx';
import { useMemo, useState, type ReactNode } from 'react';
import { Notice } from '@/components/ui/status';
import type { StepBody } from '@/lib/core/api/steps';
import { formatCount, plural } from '@/lib/core/format';
import { indexOfPoint } from '@/lib/core/reading/code-points';
import {
  countLines,
  ENDING_LINES,
  endingStart,
  foldLimit,
  shouldFold,
  skippedStretch,
} from '@/lib/core/reading/folding';
import { languageOfTool } from '@/lib/core/reading/forms';
import { PAGE_LENGTH } from '@/lib/core/reading/pages';
import { errorLine } from '@/lib/core/reading/step-errors';
import type { Part } from '@/lib/core/trace/step';
import { partText } from '@/lib/core/trace/text';
import {
  Ending,
  endsInOutput,
  ErrorLine,
  layOut,
  NaturalText,
  PageExcerpt,
  RawText,
} from './natural-text';
import { Pager, usePage } from './paging';
import { locate, useShownText, type Paint } from './shown-text';
import type { PartNote, StepHost } from './step-host';

export interface PartProps {
  step: StepBody;
  index: number;
  host: StepHost;
  note?: PartNote;
  /** Undefined until someone folds or unfolds it. */
  open?: boolean;
  raw?: boolean;
  paints: readonly Paint[];
}

const LINE_HEIGHT = 20;
const TOGGLE = 'text-xs font-medium text-accent select-none hover:underline';

/** The text of a part: folded when long or repeated, and paged when huge. */
export function TextPart(props: PartProps & { part: Part }): ReactNode {
  const { step, index, part, host, note, open, raw } = props;
  const paints = useMemo(
    () => props.paints.filter((paint) => (paint.part ?? index) === index),
    [props.paints, index],
  );
  const focus = paints.find((paint) => paint.kind === 'focus');
  const [turned, setTurned] = useState<{ page: number; despite: number | undefined }>();
  const focusPage = focus?.start === undefined ? undefined : Math.floor(focus.start / PAGE_LENGTH);
  const wantedPage = turned?.despite === focus?.start ? turned?.page : (focusPage ?? turned?.page);

  const limit = foldLimit(step, part);
  const unfolded = open ?? (limit === Infinity || raw);
  const length = step.lengths?.[index];
  const place = { step: step.number, part: index };
  const page = usePage(
    { ...place, opening: partText(part), length, page: unfolded ? (wantedPage ?? 0) : undefined },
    host.loadPage,
  );
  const offset = page.number * PAGE_LENGTH;
  const spoken = step.role !== 'tool' && (part.type === 'text' || part.type === 'thought');
  const layout = useMemo(() => layOut(page.text, spoken), [page.text, spoken]);
  const ref = useShownText({ ...place, text: page.text, offset }, paints);

  const lines = Math.min(limit, 22);
  const isRepeat = note?.repeats !== undefined;
  const folds = isRepeat || length !== undefined || shouldFold(layout.lines, lines);
  const folded = folds && !unfolded;
  const excerpts = folded && !isRepeat && !raw;
  const newAt = note?.newAt;
  const skipped = useMemo(
    () =>
      excerpts ? skippedStretch(page.text, newAt && indexOfPoint(page.text, newAt)) : undefined,
    [excerpts, page.text, newAt],
  );
  const error = useMemo(() => {
    const line = excerpts ? errorLine(step.role, part) : undefined;
    // One among the first lines is in sight already.
    const isHidden = line && (skipped || countLines(page.text.slice(0, line.from)) > lines / 2);
    return isHidden ? line : undefined;
  }, [excerpts, step.role, part, page.text, skipped, lines]);
  const showsEnding = excerpts && !length && !skipped && endsInOutput(layout);
  const foldedLines = isRepeat ? 1 : lines - (showsEnding ? ENDING_LINES : 0);
  const shownLines = folded ? foldedLines : Infinity;
  const hits = paints.filter((paint) => paint.kind === 'hit').length;
  const pager = length !== undefined && !folded && (
    <Pager
      page={page.number}
      length={length}
      onPage={(to) => setTurned({ page: to, despite: focus?.start })}
    />
  );
  return (
    <>
      {pager}
      <Notice tone="danger">{page.problem}</Notice>
      <div ref={ref} data-part={index} data-waiting={page.waiting ? '' : undefined}>
        <div
          className={clsx(
            'part-text',
            folded && 'part-folded',
            folded && !isRepeat && 'part-fading',
          )}
          style={folded ? { maxHeight: shownLines * LINE_HEIGHT } : undefined}
        >
          {raw && <RawText text={page.text} />}
          {skipped && <PageExcerpt text={page.text} {...{ spoken, skipped }} lines={shownLines} />}
          {!raw && !skipped && (
            <NaturalText
              key={page.number}
              layout={layout}
              lines={shownLines}
              language={part.type === 'tool_call' ? languageOfTool(part.name) : undefined}
              focus={focus && locate(focus, page.text, offset)[0]}
            />
          )}
        </div>
        {error && !(showsEnding && error.from >= endingStart(page.text.trimEnd())) && (
          <ErrorLine text={page.text} {...error} />
        )}
        {showsEnding && <Ending layout={layout} />}
      </div>
      {pager}
      {folds && (
        <div className="mt-1 flex gap-3 text-xs text-muted select-none">
          <button
            type="button"
            className={TOGGLE}
            aria-expanded={!folded}
            onClick={() => host.setOpen(step.number, index, folded)}
          >
            {!folded && 'Fold'}
            {folded &&
              `Show all ${length ? `${formatCount(length)} characters` : plural(layout.lines, 'line')}`}
          </button>
          {isRepeat && <span>Same text as step {note.repeats}</span>}
          {folded && hits > 0 && <span>{plural(hits, 'match', 'matches')}</span>}
        </div>
      )}
    </>
  );
}
