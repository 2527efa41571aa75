import { startServer, type Server, type ServerOptions } from '@/test/support/server';

/** Lends a production server on a scratch data folder, building it first if need be. */
export async function withServer<T>(
  work: (server: Server) => Promise<T>,
  options?: ServerOptions,
): Promise<T> {
  const server = await startServer(options);
  try {
    return await work(server);
  } finally {
    await server.stop();
  }
}
