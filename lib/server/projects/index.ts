export { listAudit } from './audit-log';
export { getConstraints, saveConstraints } from './constraints';
export { getProjectDraft, saveProjectDraft, saveRulingDraft } from './drafts';
export { previewDualReview, startDualReview } from './dual-review';
export { confirmGuideline, getGuideline, publishGuideline } from './guidelines';
export { cancelJob, getJob, getWorkers } from './jobs';
export { previewPolicy, showHeldLabels, updatePolicy } from './policy';
export { createProject, deleteProject, getProject, listProjects, updateProject } from './projects';
