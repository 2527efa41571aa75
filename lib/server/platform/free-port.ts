import { once } from 'node:events';
import { createServer } from 'node:net';

/** Binds the port and lets it go again. Port 0 finds a free one; a taken one throws EADDRINUSE. */
export async function probePort(port = 0, host = '127.0.0.1'): Promise<number> {
  const server = createServer().listen(port, host);
  await once(server, 'listening');
  const address = server.address();
  await new Promise((resolve) => server.close(resolve));
  return typeof address === 'object' && address ? address.port : port;
}
