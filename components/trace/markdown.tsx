import type { Element, Root } from 'hast';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { isSafeToParse } from '@/lib/core/reading/forms';
import { Code } from './parts/code';

/** These stay plain text: HTML and images must not load, and definitions would be invisible. */
const NEVER_PARSED = [
  'htmlFlow',
  'htmlText',
  'labelStartImage',
  'definition',
  'gfmFootnoteDefinition',
];
/** In a run these are more often output than mark-up, and a reader must see what was written. */
const NOT_PARSED_IN_RUNS = ['characterEscape', 'characterReference', 'setextUnderline'];

/** Takes an object, since unified reads a bare `false` as turning the plugin off. */
function remarkLiteral(this: { data: () => object }, { inRun }: { inRun: boolean }): void {
  const data: { micromarkExtensions?: unknown[] } = this.data();
  const constructs = inRun ? [...NEVER_PARSED, ...NOT_PARSED_IN_RUNS] : NEVER_PARSED;
  (data.micromarkExtensions ??= []).push({ disable: { null: constructs } });
}

/** `__init__`, `2*3*4` and a fence named in a sentence are not mark-up, although they parse as it. */
function isAccidental(node: Element, source: string, from: number): boolean {
  if (node.tagName === 'code') return source.startsWith('```', from);
  if (node.tagName === 'strong') return source.startsWith('__', from);
  return node.tagName === 'em' && /[\w/.)]/.test(source.charAt(from - 1));
}

/** Ties each element to its source. `offset` is where the Markdown starts in a run's part. */
function rehypeAnchors(options: { source: string; offset?: number }): (tree: Root) => void {
  const { source, offset } = options;
  const visit = (parent: Root | Element): void => {
    // Line breaks that the converter put between blocks would show in pre-wrapped text.
    parent.children = parent.children.filter(
      (node) => node.type !== 'text' || node.position || node.value !== '\n',
    );
    for (const node of parent.children) {
      if (node.type !== 'element') continue;
      const [from, to] = [node.position?.start.offset, node.position?.end.offset];
      if (offset !== undefined && from !== undefined && to !== undefined) {
        if (isAccidental(node, source, from)) {
          node.tagName = 'span';
          node.children = [{ type: 'text', value: source.slice(from, to) }];
        }
        const fence = node.tagName === 'pre' && /^ *(?:```|~~~).*\n/.exec(source.slice(from, to));
        node.properties.dataFrom = offset + from + (fence ? fence[0].length : 0);
        node.properties.dataTo = offset + to;
      }
      if (node.tagName !== 'pre') visit(node);
    }
  };
  return visit;
}

const COMPONENTS: Components = {
  a: ({ node, href = '', children, ...rest }) => {
    const label = node?.children[0];
    const isBare = label?.type === 'text' && href.endsWith(encodeURI(label.value.toWellFormed()));
    const spansItsText = label?.position?.start.offset === node?.position?.start.offset;
    return (
      <span {...rest} title={href}>
        <span className="md-link">{children}</span>
        {!isBare && !spansItsText && <span className="md-address">{href}</span>}
      </span>
    );
  },
  code: ({ node: _node, className, children, ...rest }) => (
    <code {...rest}>
      <Code text={String(children ?? '')} language={className?.replace('language-', '')} />
    </code>
  ),
  input: ({ checked }) => <span data-own>{checked ? '☑' : '☐'}</span>,
};

/**
 * Markdown that cannot act: HTML stays text, and no link or image is ever requested.
 * `offset` is where the text starts in a step's part, when it comes from one.
 */
export const Markdown = memo(function Markdown({
  text,
  offset,
}: {
  text: string;
  offset?: number;
}): ReactNode {
  return (
    <div className="markdown" data-written={offset === undefined ? undefined : ''}>
      {isSafeToParse(text) ? (
        <ReactMarkdown
          remarkPlugins={[
            [remarkGfm, { singleTilde: false }],
            [remarkLiteral, { inRun: offset !== undefined }],
          ]}
          rehypePlugins={[[rehypeAnchors, { source: text, offset }]]}
          components={COMPONENTS}
          disallowedElements={['img']}
          urlTransform={(address) => address}
        >
          {text}
        </ReactMarkdown>
      ) : (
        <p className="whitespace-pre-wrap">{text}</p>
      )}
    </div>
  );
});
