export { createDemo } from './demo/create-demo';
export { receiveSpans } from './live/otlp/receive-spans';
export { appendLiveSteps, closeLiveRun, openLiveRun } from './live/send-steps';
export { getLiveRun, listLiveRuns, watchLiveRuns } from './live/watch';
export {
  downloadImportFile,
  getImport,
  listImportFiles,
  listImports,
  unblindImport,
} from './past-imports';
export { listSources, updateSource } from './sources';
export { previewImport, startImport } from './start-import';
export { previewUndoImport, undoImport } from './undo-import';
export { createImport, discardImport, uploadImportFile } from './uploads';
