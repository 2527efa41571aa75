export { getProjectDraft, saveProjectDraft, saveRulingDraft } from './draft-operations';
