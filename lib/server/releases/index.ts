export { cutRelease, previewRelease } from './cut-release';
export {
  compareReleases,
  downloadRelease,
  getRelease,
  listReleases,
  unblindRelease,
  withdrawRelease,
} from './past-releases';
export { exportReplays, importReplayOutcomes, listReplays } from './replays';
export { getReleaseScan, startReleaseScan } from './scan-for-secrets';
export { removeMask } from './stored-masks';
