import { memo, useMemo, type ReactNode } from 'react';
import { plural } from '@/lib/core/format';
import { countLines, endingStart, opening } from '@/lib/core/reading/folding';
import { splitForms, type Segment } from '@/lib/core/reading/forms';
import { countRowLines, jsonRows, type JsonRow } from '@/lib/core/reading/json-rows';
import { UnifiedDiff } from '../diff-view';
import { Markdown } from '../markdown';
import { Code } from './code';
import { JsonView } from './json-view';
import { TerminalText } from './terminal';
import { anchor, OWN_WORDS } from './text-map';

export interface Layout {
  text: string;
  lines: number;
  /** `line` is the line at which each starts. */
  blocks: (Segment & { line: number; rows: JsonRow[] })[];
}

/** Lays out a text, or the stretch of it from `start` to `end`. */
export function layOut(text: string, spoken: boolean, start = 0, end = text.length): Layout {
  let lines = 0;
  const blocks = splitForms(text.slice(start, end), spoken).map((segment) => {
    const [from, to] = [start + segment.from, start + segment.to];
    const source = text.slice(from, to);
    const rows = segment.form === 'json' ? jsonRows(source) : [];
    const line = lines;
    lines += rows.length > 0 ? countRowLines(rows) : countLines(source);
    return { form: segment.form, from, to, line, rows };
  });
  return { text, lines, blocks };
}

/** A part in its natural forms. Only enough to fill `lines` is rendered. */
export const NaturalText = memo(function NaturalText({
  layout: { text, blocks },
  lines,
  focus,
  language,
}: {
  layout: Layout;
  lines: number;
  focus?: number;
  /** Of the stretches that have no other form. */
  language?: string;
}): ReactNode {
  return blocks
    .filter(({ line }) => line < 2 * lines)
    .map(({ form, from, to, rows }) => {
      const shown = opening(text.slice(from, to), lines);
      const within = focus !== undefined && focus >= from && focus < to ? focus : undefined;
      return (
        <div key={from} className={`form-${form}`} {...anchor(from, to)}>
          {form === 'json' && (
            <JsonView text={text} offset={from} rows={rows} lines={lines} focus={within} />
          )}
          {form === 'markdown' && <Markdown text={shown} offset={from} />}
          {form === 'diff' && <UnifiedDiff text={shown} />}
          {(form === 'terminal' || form === 'prose') &&
            (language ? <Code text={shown} language={language} /> : <TerminalText text={shown} />)}
        </div>
      );
    });
});

export function endsInOutput({ blocks }: Layout): boolean {
  return blocks.at(-1)?.form === 'terminal';
}

/** The last lines of folded output, where a command says how it went. */
export function Ending({ layout: { text, blocks } }: { layout: Layout }): ReactNode {
  const { from = 0, to = 0 } = blocks.at(-1) ?? {};
  const start = from + endingStart(text.slice(from, to));
  return (
    <div
      className="form-terminal mt-1 border-t border-dashed border-line-strong pt-1"
      {...anchor(start, to)}
    >
      <TerminalText text={text.slice(start, to)} />
    </div>
  );
}

/** A folded page: how it opens, then its content, without what lies between. */
export function PageExcerpt(props: {
  text: string;
  spoken: boolean;
  skipped: { from: number; to: number };
  lines: number;
}): ReactNode {
  const { text, spoken, skipped, lines } = props;
  const [head, content] = useMemo(
    () => [layOut(text, spoken, 0, skipped.from), layOut(text, spoken, skipped.to)],
    [text, spoken, skipped],
  );
  return (
    <>
      <NaturalText layout={head} lines={lines} />
      <div className="text-xs text-muted italic select-none" {...OWN_WORDS}>
        … {plural(countLines(text.slice(skipped.from, skipped.to)), 'line')} folded
      </div>
      <NaturalText layout={content} lines={lines} />
    </>
  );
}

const LONGEST_ERROR = 240;

/** The line of a folded part that names its error. */
export function ErrorLine({
  text,
  from,
  to,
}: {
  text: string;
  from: number;
  to: number;
}): ReactNode {
  const shown = text.slice(from, Math.min(to, from + LONGEST_ERROR)).replace(/\p{Cs}$/u, '');
  return (
    <div className="mt-1 rounded bg-danger-soft px-1.5 py-0.5">
      <div className="form-terminal line-clamp-2" {...anchor(from, from + shown.length)}>
        <TerminalText text={shown} />
      </div>
    </div>
  );
}

/** Every character as stored, with a visible sign for each control code. */
export function RawText({ text }: { text: string }): ReactNode {
  const visible = text.replace(/[^\P{Cc}\n\t\x7f-\x9f]/gu, (code) =>
    String.fromCharCode(0x2400 + code.charCodeAt(0)),
  );
  return (
    <div className="form-terminal" {...anchor(0, text.length, 'exact')}>
      {visible}
    </div>
  );
}
