import { rm } from 'node:fs/promises';
import { faultline, scratchFolder, spawnFaultline, type Env } from './processes';

export interface ServerOptions {
  /** Kept when the server stops. Without it the server gets a scratch folder, which is removed. */
  data?: string;
  port?: number;
  env?: Env;
  /** Serve with `next dev`, which needs no build. */
  dev?: boolean;
  /** Another installation's bin/faultline.mjs. */
  entry?: string;
}

export type Server = Awaited<ReturnType<typeof startServer>>;

/** Runs `faultline serve` as a real process, and resolves once it is ready. */
export async function startServer(options: ServerOptions = {}) {
  const data = options.data ?? scratchFolder();
  const env = { ...options.env, FAULTLINE_DATA: data };
  const args = ['serve', `--port=${options.port ?? 0}`, ...(options.dev ? ['--dev'] : [])];
  const child = spawnFaultline(args, env, options.entry);
  const exited = new Promise<number | null>((resolve) => child.once('exit', resolve));
  let log = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (log += text));
  const greeting = await new Promise<string>((resolve, reject) => {
    child.stdout.setEncoding('utf8').once('data', resolve);
    child.once('close', () => reject(new Error(`The server did not start:\n${log}`)));
  });
  const [url = '', setupUrl = null] = greeting.match(/http:\/\/\S+/g) ?? [];
  return {
    url,
    /** The first-run link, or null once there is an account. */
    setupUrl,
    data,
    pid: child.pid ?? NaN,
    /** Everything that the server has written to standard error. */
    log: () => log,
    /** Runs a command on this server's data. */
    cli: (...command: string[]) => faultline(command, env, options.entry),
    /** Resolves to the exit status. */
    async stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      const status = await exited;
      if (!options.data) await rm(data, { recursive: true, force: true });
      return status;
    },
  };
}
