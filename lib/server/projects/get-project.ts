import * as contracts from '@/lib/core/api/projects';
import { operation } from '../platform/operation';

export const getProject = operation(contracts.getProject, async ({ project, roles }) => ({
  ...project,
  archived: project.archivedAt !== null,
  roles,
}));
