import { apiUrl } from '../api/client';
import type { PickedFile } from './picked-files';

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
