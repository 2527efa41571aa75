/** The rows of so many attempts from one start, of which the first `succeeded` did. */
export function outcomeRows(start: object, succeeded: number, attempts: number) {
  return Array.from({ length: attempts }, (_, at) => ({
    ...start,
    attempt: at + 1,
    outcome: at < succeeded ? 'succeeded' : 'failed',
  }));
}
