/** After an error nothing new starts, but work under way ends first, since it is paid for. */
export async function forEachAtOnce<T>(
  items: T[],
  atOnce: number,
  work: (item: T) => Promise<void>,
): Promise<void> {
  const queue = items.values();
  const errors: unknown[] = [];
  async function worker(): Promise<void> {
    for (const item of queue) {
      if (errors.length) return;
      await work(item).catch((error: unknown) => errors.push(error));
    }
  }
  await Promise.all(Array.from({ length: Math.min(atOnce, items.length) }, worker));
  if (errors.length) throw errors[0];
}
