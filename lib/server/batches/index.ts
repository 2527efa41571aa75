export { drawBatch } from './draw-batch';
export { listBatches } from './list-batches';
export { previewBatch } from './preview-batch';
