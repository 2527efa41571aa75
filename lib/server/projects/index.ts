export { createProject } from './create-project';
export { getProject } from './get-project';
export { listProjects } from './list-projects';
export { previewPolicy, showHeldLabels, updatePolicy } from './update-policy';
export { deleteProject } from './delete-project';
export { updateProject } from './update-project';
