import { randomUUID } from 'node:crypto';
import type { ImportOptions } from '@/lib/core/api/imports';
import type { Policy } from '@/lib/core/protocol/policy';
import type { Entry } from '@/lib/formats';
import { importPaths } from '@/lib/server/imports/start-import';
import type { Project } from '@/lib/server/platform/context';
import { db } from '@/lib/server/platform/db';
import { chatRun } from './chat-runs';
import { jsonLines, memoryFiles } from './load-files';
import { seedProject } from './seed';

export type Files = Record<string, unknown>;

export const newProject = (policy: Partial<Policy> = {}) => seedProject(policy, randomUUID());
export const importInput = (
  files: Files | (string | Entry)[],
  options: Partial<ImportOptions> = {},
) => ({
  files: Array.isArray(files) ? files : memoryFiles(files),
  options: { labels: 'reviews' as const, ...options },
});
export const importFiles = (project: Project, ...given: Parameters<typeof importInput>) =>
  importPaths(project.slug, importInput(...given));
export const runsOf = (project: Project) =>
  db().run.findMany({
    where: { projectId: project.id },
    include: {
      reviews: true,
      rulings: true,
      exposures: true,
      steps: { orderBy: { number: 'asc' } },
    },
    orderBy: { id: 'asc' },
  });
export const manyRuns = (count: number, fields: object = {}) =>
  jsonLines(Array.from({ length: count }, (_, i) => chatRun(`run-${i}`, fields)));
