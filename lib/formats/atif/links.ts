import type { SourceFile } from '../format';
import { perFolder, recordsBeside } from '../shared/neighbours';
import {
  isAtif,
  subAgentReferences,
  trajectorySchema,
  type Reference,
  type Trajectory,
} from './schema';

export interface Located {
  trajectory: Trajectory;
  file: SourceFile;
}

function asTrajectory(record: unknown): Trajectory | undefined {
  return isAtif(record) ? trajectorySchema.safeParse(record).data : undefined;
}

/** The ids and references of the trajectories in a folder. */
const outlines = perFolder(async (files) => {
  const found: { file: SourceFile; ids: (string | undefined)[]; references: Reference[] }[] = [];
  for (const file of files.filter(({ name }) => name.endsWith('.json'))) {
    const trajectory = asTrajectory(await file.peek());
    if (!trajectory) continue;
    const references = trajectory.steps.flatMap(subAgentReferences);
    const next = continuation(trajectory);
    const ids = [trajectory.trajectory_id, trajectory.session_id];
    found.push({ file, ids, references: next ? [...references, next] : references });
  }
  return found;
});

export function continuation(trajectory: Trajectory): Reference | undefined {
  const path = trajectory.continued_trajectory_ref;
  return path
    ? { trajectory_path: path, trajectory_id: undefined, session_id: undefined }
    : undefined;
}

async function referredFile(from: SourceFile, reference: Reference) {
  const path = reference.trajectory_path;
  if (path) {
    const name = path.slice(path.lastIndexOf('/') + 1);
    // Files gathered into one folder are often given a prefix: task-1.trajectory.cont-1.json.
    const prefix = from.name.slice(0, Math.max(0, from.name.lastIndexOf('trajectory')));
    const file = (await from.beside(path)) ?? (await from.beside(prefix + name));
    if (file) return file;
  }
  const id = reference.trajectory_id ?? reference.session_id;
  if (!id) return undefined;
  const named = (await outlines(from)).filter(({ ids }) => ids.includes(id));
  return named.length === 1 ? named[0]?.file : undefined;
}

/** The trajectory in another file that a reference means, by its path or else by its id. */
export async function follow(from: SourceFile, reference: Reference): Promise<Located | undefined> {
  const file = await referredFile(from, reference);
  const trajectory = asTrajectory((await recordsBeside(file))[0]);
  return file && trajectory && { trajectory, file };
}

/** The paths that are read as part of another trajectory. Files in a loop are not among them. */
const partsOfOthers = perFolder(async (files) => {
  const first = files.find(({ isInput, name }) => isInput && name.endsWith('.json'));
  const links = new Map<string, string[]>();
  for (const { file, references } of first ? await outlines(first) : []) {
    if (!file.isInput) continue;
    const targets = await Promise.all(references.map((each) => referredFile(file, each)));
    const paths = targets.flatMap((each) => (each && each.path !== file.path ? [each.path] : []));
    links.set(file.path, paths);
  }
  const referred = new Set([...links.values()].flat());
  const parts = new Set([...links].flatMap(([path, to]) => (referred.has(path) ? [] : to)));
  for (const path of parts) links.get(path)?.forEach((next) => parts.add(next));
  return parts;
});

export async function isPartOfAnother(file: SourceFile): Promise<boolean> {
  if (!file.name.endsWith('.json')) return false;
  if ((await partsOfOthers(file)).has(file.path)) return true;
  // Listing the parent folder of every run would make a large import slow.
  if (!/sub.?agent/i.test(file.folders[0] ?? '')) return false;
  const [above] = await file.list('..');
  return above !== undefined && (await partsOfOthers(above)).has(file.path);
}
