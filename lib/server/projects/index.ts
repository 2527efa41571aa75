export { listAudit } from './audit-log';
export { getConstraints, saveConstraints } from './constraints';
export { createProject } from './create-project';
export { getProjectDraft, saveProjectDraft, saveRulingDraft } from './drafts';
export { confirmGuideline, getGuideline, publishGuideline } from './guidelines';
export { cancelJob, getJob } from './jobs';
export { deleteProject, getProject, listProjects, updateProject } from './manage-project';
export { previewPolicy, showHeldLabels, updatePolicy } from './policy';
