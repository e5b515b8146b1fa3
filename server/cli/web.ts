import { existsSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import type next from 'next';

/** Runs Next inside this process: the build beside the CLI's bundle, or with `dev` the sources above it. */
export async function startWeb(address: URL, dev: boolean): Promise<RequestListener> {
  const dir = path.join(import.meta.dirname, dev ? '..' : 'web');
  if (!existsSync(path.join(dir, 'next.config.js')))
    throw new Error(`There is no build in ${dir}. Run \`npm run build\`.`);
  Object.assign(process.env, { NODE_ENV: dev ? 'development' : 'production', NEXT_TELEMETRY_DISABLED: '1' });

  const createApp = createRequire(path.join(dir, 'package.json'))('next') as typeof next;
  const app = createApp({
    dir,
    dev,
    hostname: address.hostname,
    port: Number(address.port || 80),
    // Next takes every request with an Upgrade header from the server that it knows, before the gate. Only hot
    // reload needs that, so otherwise it gets a server that never listens.
    httpServer: dev ? undefined : createServer(),
  });
  await app.prepare();
  const handle = app.getRequestHandler();
  return (request, response) => void handle(request, response);
}
