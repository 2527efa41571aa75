import { useEffect, useState } from 'react';

/** Runs `work` once the next frame has been drawn. Returns a function that cancels it. */
export function afterPaint(work: () => void): () => void {
  let timer = 0;
  const frame = requestAnimationFrame(() => (timer = window.setTimeout(work)));
  return () => {
    cancelAnimationFrame(frame);
    clearTimeout(timer);
  };
}

/**
 * False on the server and until the first frame is drawn. A list lays out its first screen from the
 * top until then, so nothing is measured or scrolled before the run can be read.
 */
export function useAfterFirstPaint(): boolean {
  const [painted, setPainted] = useState(false);
  useEffect(() => afterPaint(() => setPainted(true)), []);
  return painted;
}
