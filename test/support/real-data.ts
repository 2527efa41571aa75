import path from 'node:path';

const folder = process.env.FAULTLINE_TEST_DATA;

/** Use with `describe.skipIf(!hasRealData)`: the public data sets are not part of the project. */
export const hasRealData = Boolean(folder);

export function realData(...parts: string[]) {
  return path.resolve(folder ?? '', ...parts);
}
