export { cancelJob } from './cancel-job';
export { getJob } from './get-job';
