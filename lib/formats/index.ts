export type { Entry } from './files/entry';
export type { LabelDraft, PartDraft, RunDraft, StepDraft } from './format';
export type { ReadEvent, ReadOptions } from './pipeline/events';
export { finishRun, type Image } from './pipeline/finish-run';
export { loadRuns, type Loaded, type LoadOptions } from './pipeline/load-runs';
export { problemText, type Problem } from './pipeline/problem';
export { FORMAT_IDS, readRuns } from './pipeline/read-runs';
