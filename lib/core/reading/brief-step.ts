import { contentOf, findPage, joinLines, pageLines } from '../trace/page-text';
import type { Part, Step } from '../trace/step';
import { summarisePart } from '../trace/summary';
import { isPromptPart, partText } from '../trace/text';
import { clip } from './code-points';

export interface BriefLine {
  /** The index of the part that it is taken from. */
  part: number;
  kind: 'words' | 'call' | 'result';
  text: string;
}

/** Enough for a few lines of a wide pane. */
const LINE_LENGTH = 480;
const MOST_CALLS = 4;
const LINK = /\[([^\]]{1,200})\]\(https?:[^\s)]*\)?/g;

/** Where an agent reports what it did and then the page that it saw, the page's menus are skipped. */
function gist(part: Part): string {
  const page = part.type === 'text' && findPage(part.text);
  if (!page || page.address) return summarisePart(part);
  const done = summarisePart({ ...part, text: part.text.slice(0, page.from) });
  return `${done} ${joinLines(contentOf(pageLines(part.text, page)))}`.trim();
}

function line(parts: Part[]): string {
  return clip(parts.map(gist).join('; ').replace(LINK, '$1'), LINE_LENGTH);
}

/**
 * A step as it is read within its turn: what it says, what it calls and what it got back, without
 * the prompt that the model was sent.
 */
export function briefStep({ parts }: Pick<Step, 'parts'>): BriefLine[] {
  const written = (type: Part['type']): Part | undefined =>
    parts.find((part) => part.type === type && !isPromptPart(part) && /\S/.test(partText(part)));
  const words = written('text') ?? written('thought');
  const groups: [BriefLine['kind'], Part[]][] = [
    ['words', words ? [words] : []],
    ['call', parts.filter(({ type }) => type === 'tool_call').slice(0, MOST_CALLS)],
    ['result', parts.filter(({ type }) => type === 'tool_result').slice(0, 1)],
  ];
  const lines = groups.flatMap(([kind, own]) =>
    own[0] ? [{ part: parts.indexOf(own[0]), kind, text: line(own) }] : [],
  );
  if (lines.length > 0) return lines.sort((a, b) => a.part - b.part);
  return [{ part: 0, kind: 'words', text: line(parts.slice(0, 1)) || 'Empty step' }];
}
