/** How long a process may take to finish its work once it is asked to stop. */
export const GRACE_MS = 15_000;
/** Nobody waits for an orphan, and a new server may be waiting for its port. */
const ORPHAN_GRACE_MS = 1000;

/** Aborts on Ctrl-C, on SIGTERM or SIGHUP, or when the `faultline serve` that started us is killed. */
export function stopSignal(graceMs = GRACE_MS): AbortSignal {
  const controller = new AbortController();
  const stop = (withinMs: number) => {
    controller.abort();
    setTimeout(() => process.exit(1), withinMs).unref();
  };
  // Not `once`: under npm, Ctrl-C arrives twice, from the terminal and from npm.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => stop(graceMs));
  process.on('disconnect', () => stop(ORPHAN_GRACE_MS));
  if (process.send && !process.connected) stop(ORPHAN_GRACE_MS);
  // Losing the terminal, or the disk that holds the log, is no reason to stop serving.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => undefined);
  return controller.signal;
}
