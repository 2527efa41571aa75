import type { ImportPreview, ImportReport } from '@/lib/core/api/imports';
import { isRefusal, Refusal } from '@/lib/core/errors';
import { writeAudit } from '../platform/audit';
import { withBlobsHeld } from '../platform/blobs/hold-blobs';
import { json, transaction } from '../platform/db';
import { resolveProject } from '../projects/resolve-project';
import { buildPreview } from './build-preview';
import type { ImportInput } from './read-input';
import { runImport } from './run-import';

/**
 * The command line's import. It runs here, not as a job, because a worker on another machine could
 * not see the files.
 */
export async function importPaths(projectName: string, input: ImportInput): Promise<ImportReport> {
  const project = await resolveProject(projectName, { create: true });
  if (project.archivedAt) {
    throw new Refusal('conflict', 'This project is archived. A lead can restore it.');
  }
  const { id: projectId } = project;
  const row = await transaction(async (tx) => {
    const data = { projectId, options: json(input.options), startedAt: new Date() };
    const created = await tx.import.create({ data });
    const detail = { import: created.id, ...input.options };
    await writeAudit(tx, { action: 'import.start', projectId, detail });
    return created;
  });
  return withBlobsHeld(() => runImport(project, row, input));
}

/** What `importPaths` would do. It creates nothing, not even the project. */
export async function previewPaths(
  projectName: string,
  input: ImportInput,
): Promise<ImportPreview> {
  const project = await resolveProject(projectName).catch((error: unknown) => {
    if (!isRefusal(error) || error.code !== 'not_found') throw error;
  });
  return (await buildPreview(project?.id, input)).preview;
}
