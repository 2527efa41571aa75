export { confirmGuideline } from './confirm-guideline';
export { getGuideline } from './get-guideline';
export { publishGuideline } from './publish-guideline';
