export { listUnseenText } from './list-unseen-text';
export { resolveUnseenText } from './resolve-unseen-text';
