import { existsSync, readFileSync } from 'node:fs';
import type { RequestListener } from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import type next from 'next';
import { withShortcuts } from '@/server/http/shortcuts';

/** Does what the server.js of a standalone build does before it listens: the build has no next.config.js. */
function adoptBuiltConfig(dir: string): void {
  const manifest = path.join(dir, '.next/required-server-files.json');
  if (!existsSync(manifest)) throw new Error(`There is no build in ${dir}. Run \`npm run build\`.`);
  const { config } = JSON.parse(readFileSync(manifest, 'utf8')) as { config: unknown };
  process.env.__NEXT_PRIVATE_STANDALONE_CONFIG = JSON.stringify(config);
}

/** Runs Next inside this process: the build beside the CLI's bundle, or with `dev` the sources above it. */
export async function startWeb(address: URL, dev: boolean): Promise<RequestListener> {
  const dir = path.join(import.meta.dirname, dev ? '..' : 'web');
  if (!dev) adoptBuiltConfig(dir);
  Object.assign(process.env, {
    NODE_ENV: dev ? 'development' : 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    // Where Next calls itself. It would otherwise use HTTPS for requests that came through a TLS proxy.
    __NEXT_PRIVATE_ORIGIN: address.origin,
  });

  const createApp = createRequire(path.join(dir, 'package.json'))('next') as typeof next;
  const app = createApp({ dir, dev, hostname: address.hostname, port: Number(address.port || 80) });
  await app.prepare();
  const handle = app.getRequestHandler();
  const listener: RequestListener = (request, response) => void handle(request, response);
  // A shortcut would keep a route's old code after an edit.
  return dev ? listener : withShortcuts(listener);
}
