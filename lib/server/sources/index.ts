export { listSources } from './list-sources';
export { updateSource } from './update-source';
