import { homedir } from 'node:os';
import path from 'node:path';

/** The folder that holds package.json. bin/faultline.mjs sets it; tests and Next run inside it. */
export function appRoot(): string {
  return process.env.FAULTLINE_ROOT ?? process.cwd();
}

/** An installed package keeps its data outside node_modules, which an upgrade would empty. */
export function dataFolder(): string {
  const { FAULTLINE_DATA, XDG_DATA_HOME } = process.env;
  if (FAULTLINE_DATA) return path.resolve(/* turbopackIgnore: true */ FAULTLINE_DATA);
  if (!appRoot().split(path.sep).includes('node_modules')) {
    return path.join(/* turbopackIgnore: true */ appRoot(), '.faultline');
  }
  const shared =
    XDG_DATA_HOME || path.join(/* turbopackIgnore: true */ homedir(), '.local', 'share');
  return path.join(/* turbopackIgnore: true */ shared, 'faultline');
}

export function dataPath(...parts: string[]): string {
  return path.join(/* turbopackIgnore: true */ dataFolder(), ...parts);
}
