import { stat } from 'node:fs/promises';
import { Refusal } from '@/lib/core/errors';
import { dataFolder, dataPath } from './paths';

/** Made by whoever runs Faultline, unlike the data folder itself, which may be a mount. */
const OWN_FOLDERS = ['secrets', 'blobs'];

/** Files that root stored there could not be read by the server, nor by its backups. */
export async function refuseRootInOthersFolder(): Promise<void> {
  if (process.getuid?.() !== 0) return;
  for (const name of OWN_FOLDERS) {
    // Whoever goes on to use the folder reports why it cannot be read.
    const uid = (await stat(dataPath(name)).catch(() => null))?.uid;
    if (!uid) continue;
    throw new Refusal(
      'conflict',
      `The data folder ${dataFolder()} belongs to user ${uid}, who could not read what root stores there. Run this as that user: sudo -u '#${uid}' faultline ...`,
    );
  }
}
