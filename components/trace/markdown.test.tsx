import { renderToStaticMarkup } from 'react-dom/server';
import { describe, expect, it } from 'vitest';
import { Markdown } from './markdown';

describe.each([0, undefined])('Markdown at offset %s', (offset) => {
  it.each([
    '![a](/x)',
    '<script>alert(1)</script>![a](/x)',
    '!![a](/x)',
    '[![a](/x)](/y)',
    '![^a](/x)',
    '<img src=/x> <http://127.0.0.1/x> www.example.test',
  ])('holds nothing that could be requested in %s', (text) => {
    expect(renderToStaticMarkup(<Markdown text={text} offset={offset} />)).not.toMatch(
      /<(img|a|link|script)\b/,
    );
  });
});
