import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseHTML } from 'linkedom';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import Markdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { describe, expect, it } from 'vitest';

const ROOT = path.resolve(import.meta.dirname, '..');
const filesIn = (folder: string) =>
  readdirSync(path.join(ROOT, folder)).map((name) => `${folder}/${name}`);

/** A heading's anchor as GitHub makes it. */
const anchorOf = (heading: string) =>
  heading
    .toLowerCase()
    .replace(/[^\p{L}\p{N} _-]/gu, '')
    .replaceAll(' ', '-');

function parse(markdown: string) {
  const html = renderToStaticMarkup(
    createElement(Markdown, { remarkPlugins: [remarkGfm] }, markdown),
  );
  const { document } = parseHTML(`<html><body>${html}</body></html>`);
  const all = (selector: string) => [...document.querySelectorAll(selector)];
  return {
    anchors: all('h1, h2, h3, h4').map((heading) => anchorOf(heading.textContent)),
    links: all('a, img')
      .map((element) => element.getAttribute('href') ?? element.getAttribute('src')!)
      .filter((link) => !/^[a-z]+:/.test(link)),
  };
}

const pages = new Map(
  ['README.md', ...filesIn('docs').filter((file) => file.endsWith('.md'))].map((file) => [
    file,
    parse(readFileSync(path.join(ROOT, file), 'utf8')),
  ]),
);

function target(from: string, link: string) {
  const [file, anchor] = decodeURI(link).split('#');
  return { file: file ? path.join(path.dirname(from), file) : from, anchor };
}

function brokenLinks(from: string, links: string[]) {
  return links.filter((link) => {
    const { file, anchor } = target(from, link);
    return anchor ? !pages.get(file)?.anchors.includes(anchor) : !existsSync(path.join(ROOT, file));
  });
}

describe('the manual', () => {
  it.each([...pages])('has no broken link, anchor or image in %s', (file, { links }) => {
    expect(brokenLinks(file, links)).toEqual([]);
  });

  it('would notice a missing page, anchor or image', () => {
    const { links } = parse(
      '[a](protocol.md#blindness) [b](gone.md) [c](protocol.md#gone) [d](#gone) ![e](images/gone.png) `[f](code.md)`',
    );
    expect(brokenLinks('docs/api.md', links)).toEqual([
      'gone.md',
      'protocol.md#gone',
      '#gone',
      'images/gone.png',
    ]);
  });

  it('links every page from the README, and shows every picture somewhere', () => {
    const linkedFrom = (file: string) => pages.get(file)!.links.map((to) => target(file, to).file);
    const listed = ['README.md', ...linkedFrom('README.md')];
    expect([...pages.keys()].filter((file) => !listed.includes(file))).toEqual([]);
    const shown = [...pages.keys()].flatMap(linkedFrom);
    expect(filesIn('docs/images').filter((file) => !shown.includes(file))).toEqual([]);
  });
});
