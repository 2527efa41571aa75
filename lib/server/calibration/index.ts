export { getCalibration } from './get-calibration';
export { listCalibrationRuns } from './list-calibration-runs';
export { setCalibration } from './set-calibration';
