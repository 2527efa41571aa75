import { apiUrl } from '@/components/api/client';

export interface PickedFile {
  /** Within the upload, with its folders. */
  path: string;
  file: File;
}

const IGNORED = /(^|\/)(\.git|node_modules|\.DS_Store|\.env[^/]*)(\/|$)/;

export function chosenFiles(list: FileList | null): PickedFile[] {
  return [...(list ?? [])]
    .map((file) => ({ path: file.webkitRelativePath || file.name, file }))
    .filter(({ path }) => !IGNORED.test(path));
}

async function filesUnder(entry: FileSystemEntry): Promise<PickedFile[]> {
  const path = entry.fullPath.slice(1);
  if (IGNORED.test(path)) return [];
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) =>
      (entry as FileSystemFileEntry).file(resolve, reject),
    );
    return [{ path, file }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: PickedFile[][] = [];
  // Each call gives at most 100 entries.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!some.length) return found.flat();
    for (const child of some) found.push(await filesUnder(child));
  }
}

/** Must be called during the drop event, after which the browser empties the list. */
export async function droppedFiles({ items }: DataTransfer): Promise<PickedFile[]> {
  const found = [...items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    if (entry) return filesUnder(entry);
    return file ? [{ path: file.name, file }] : [];
  });
  return (await Promise.all(found)).flat();
}

const AT_ONCE = 3;

interface Upload {
  project: string;
  import: string;
  signal: AbortSignal;
  onProgress(bytes: number): void;
}

/** `fetch` cannot report how much of a body has been sent. */
function send(
  url: string,
  { path, file }: PickedFile,
  signal: AbortSignal,
  onSent: (bytes: number) => void,
): Promise<void> {
  signal.throwIfAborted();
  const request = new XMLHttpRequest();
  const abort = () => request.abort();
  signal.addEventListener('abort', abort);
  request.open('PUT', url);
  request.responseType = 'json';
  request.upload.onprogress = (event) => onSent(event.loaded);
  return new Promise((resolve, reject) => {
    request.onloadend = () => {
      signal.removeEventListener('abort', abort);
      if (request.status === 200) return resolve();
      const reply = request.response as { error?: { message: string } } | null;
      reject(
        new Error(
          `${path} was not uploaded. ${reply?.error?.message ?? 'The connection was lost.'}`,
        ),
      );
    };
    request.send(file);
  });
}

export async function uploadFiles(
  files: PickedFile[],
  { signal, onProgress, ...on }: Upload,
): Promise<void> {
  const waiting = files.values();
  let total = 0;
  async function work(): Promise<void> {
    for (const picked of waiting) {
      let sent = 0;
      const url = apiUrl('PUT /projects/{project}/imports/{import}/files', {
        ...on,
        path: picked.path,
      });
      await send(url, picked, signal, (bytes) => {
        onProgress((total += bytes - sent));
        sent = bytes;
      });
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, work));
}
