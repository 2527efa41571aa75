import { isMap, isSeq, parseDocument } from 'yaml';
import { tidy } from './tidy';

/** A valid constraints text with more constraints at its end. Its comments are kept. */
export function appendConstraints(text: string, added: unknown[], comment: string): string {
  const document = parseDocument(tidy(text));
  const root: unknown = document.contents;
  if (!isMap(root) && !isSeq(root))
    Object.assign(document, { contents: document.createNode({ version: 1 }) });
  if (!isSeq(root) && !isSeq(document.get('constraints'))) {
    document.set('constraints', document.createNode([]));
  }
  const list = isSeq(root) ? root : document.get('constraints');
  if (!isSeq(list)) return text;
  list.flow = false;
  for (const constraint of added) {
    const node = document.createNode(constraint);
    list.add(
      Object.assign(node, { commentBefore: ` ${comment}`, spaceBefore: list.items.length > 0 }),
    );
  }
  return document.toString({ lineWidth: 100 });
}
