import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { APIRequestContext } from '@playwright/test';

const SCRIPTS = /<script\b[^]*?<\/script>|<link\b[^>]*\bas="script"[^>]*>/g;

/** Serves a page as it was rendered, with its styles and fonts but no script, from memory. */
export async function serveFloor(
  app: APIRequestContext,
  path: string,
): Promise<{ url: string; stop: () => void }> {
  const html = (await (await app.get(path)).text()).replace(SCRIPTS, '');
  const assets = new Map<string, { type: string; body: Buffer }>();
  const server = createServer(async ({ url = '/' }, response) => {
    if (url === '/') {
      response.writeHead(200, {
        'Content-Type': 'text/html; charset=utf-8',
        'Cache-Control': 'no-store',
      });
      return response.end(html);
    }
    let asset = assets.get(url);
    if (!asset) {
      const fetched = await app.get(url);
      asset = {
        type: fetched.headers()['content-type'] ?? 'text/plain',
        body: await fetched.body(),
      };
      assets.set(url, asset);
    }
    response.writeHead(200, {
      'Content-Type': asset.type,
      'Cache-Control': 'max-age=31536000, immutable',
    });
    response.end(asset.body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/`,
    stop: () => server.close().closeAllConnections(),
  };
}
