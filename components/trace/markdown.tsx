import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { isSafeToParse } from '@/lib/core/reading/forms';
import { Code } from './parts/code';
import { rehypeAnchors, remarkLiteral } from './parts/markdown-plugins';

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
