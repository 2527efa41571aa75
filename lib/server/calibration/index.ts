export { getCalibration } from './get-calibration';
export { getTraining } from './get-training';
export { listCalibrationRuns } from './list-calibration-runs';
export { setCalibration } from './set-calibration';
