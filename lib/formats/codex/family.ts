import type { SourceFile } from '../format';
import { objectsIn, textAt, type Fields } from '../shared/fields';
import { perFolder } from '../shared/neighbours';
import { payloads } from './rollout';

export interface Thread {
  id?: string;
  parentId?: string;
  file: SourceFile;
}

export function threadOf(lines: Fields[], file: SourceFile): Thread {
  const [meta] = payloads(lines, 'session_meta');
  const parentId = textAt(meta, 'source.subagent.thread_spawn.parent_thread_id');
  return { id: textAt(meta, 'id'), parentId, file };
}

const threadsInFolder = perFolder(async (files) => {
  const threads: Thread[] = [];
  for (const file of files.filter(({ name }) => /\.jsonl?$/.test(name))) {
    threads.push(threadOf(objectsIn([await file.peek()]), file));
  }
  return threads.filter(({ id }) => id);
});

export async function childrenOf({ id, file }: Thread): Promise<Thread[]> {
  return (await threadsInFolder(file)).filter(({ parentId }) => id && parentId === id);
}

/** Whether a thread that is a run of its own leads to this one. Threads in a loop have none. */
export async function isReadByParent(thread: Thread): Promise<boolean> {
  if (!thread.parentId) return false;
  const threads = await threadsInFolder(thread.file);
  const lineage = new Set([thread]);
  for (const { parentId } of lineage) {
    if (parentId === thread.id) return false;
    const parent = threads.find(({ id }) => id === parentId);
    if (parent) lineage.add(parent);
  }
  return [...lineage].some((each) => each !== thread && each.file.isInput);
}
