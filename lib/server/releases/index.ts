export { cutRelease, previewRelease } from './cut-release';
export { exportDisputes } from './disputes-to-replay';
export {
  compareReleases,
  downloadRelease,
  getRelease,
  listReleases,
  unblindRelease,
  withdrawRelease,
} from './past-releases';
export { importReplayOutcomes } from './record-reruns';
export { getRepairs } from './repairs';
export { downloadReplays, exportReplays, listReplays } from './replays';
export { getReleaseScan, startReleaseScan } from './scan-for-secrets';
export { removeMask } from './stored-masks';
