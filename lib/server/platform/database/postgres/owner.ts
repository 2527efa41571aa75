import { statSync } from 'node:fs';
import path from 'node:path';

export type Owner = { uid?: number; gid?: number };

const NOBODY = 65534;

/** Postgres refuses to run as root, so root runs it as the cluster's owner, or else as nobody. */
export function clusterOwner(cluster: string): Owner {
  if (process.getuid?.() !== 0) return {};
  const existing = statSync(cluster, { throwIfNoEntry: false });
  return existing?.uid ? { uid: existing.uid, gid: existing.gid } : { uid: NOBODY, gid: NOBODY };
}

/** Whether every user may pass through this folder and all its parents. */
export function openToAll(folder: string): boolean {
  const parent = path.dirname(folder);
  return (statSync(folder).mode & 0o001) !== 0 && (parent === folder || openToAll(parent));
}
