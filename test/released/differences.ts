/**
 * Where today's code differs from a pin on purpose. A pin's own files never change.
 * Give each entry its reason.
 */

/**
 * Tables, or columns as `Table.column`, that a migration rewrites or moves. Name the test that
 * shows their data arriving whole.
 */
export const MOVED: Record<string, string> = {};

/** Results that a release got wrong, each by a pattern for the line that the check reports. */
export const CORRECTED: { line: RegExp; reason: string }[] = [];

export const unexplained = (lines: string[]) =>
  lines.filter((found) => !CORRECTED.some(({ line }) => line.test(found)));
