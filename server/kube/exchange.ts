import http, { type IncomingMessage } from 'node:http';
import https from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { Access } from './access';
import type { RawRequest } from './api';
import { bareHost } from './proxy-env';

export interface Reply {
  status: number;
  headers: IncomingMessage['headersDistinct'];
  /** Must be read, to its end or until a `break`. */
  chunks: AsyncIterable<Buffer>;
}

interface Deadlines {
  connectMs: number;
  /** How long the server may send nothing, before its reply or within it. */
  silenceMs: number;
}

/** One request and its reply, with no retry and no judgement of the status. */
export function exchange(access: Access, request: RawRequest, deadlines: Deadlines): Promise<Reply> {
  return new Promise((resolve, reject) => {
    const outgoing = send(access, request);
    let incoming: IncomingMessage | undefined;
    let timer: NodeJS.Timeout | undefined;
    const fail = (error: Error): void => {
      clearTimeout(timer);
      // A request that still waits for its proxy reports no error of its own.
      reject(error);
      (incoming ?? outgoing).destroy(error);
    };
    const allow = (ms: number): void => {
      clearTimeout(timer);
      timer = setTimeout(() => fail(new Error(`no answer for ${ms / 1000} s`)), ms).unref();
    };
    allow(deadlines.connectMs);
    outgoing.on('finish', () => allow(deadlines.silenceMs));
    outgoing.on('error', fail);
    outgoing.on('close', () => clearTimeout(timer));
    outgoing.on('response', (response) => {
      incoming = response;
      allow(deadlines.silenceMs);
      const chunks = readChunks(decompressed(response), () => timer?.refresh());
      resolve({ status: response.statusCode ?? 0, headers: response.headersDistinct, chunks });
    });
  });
}

function send({ endpoint, agent }: Access, request: RawRequest): http.ClientRequest {
  const { method, path, query = {}, body, signal } = request;
  const server = new URL(endpoint.target.server);
  const given = Object.entries(query).filter((entry): entry is [string, string] => entry[1] !== undefined);
  const search = given.length > 0 ? `?${new URLSearchParams(given)}` : '';
  // With a string Node would write the headers in the body's encoding.
  const payload = body === undefined ? undefined : Buffer.from(JSON.stringify(body));
  const content = payload && {
    'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
    'content-length': payload.length,
  };
  const defaults = { accept: 'application/json, */*', 'accept-encoding': 'gzip', 'user-agent': 'nodedeck' };
  // A user's name takes the place of all that the kubeconfig impersonates.
  const own = Object.entries(endpoint.headers).filter(
    ([name]) => !(name.startsWith('impersonate-') && request.headers?.['impersonate-user']),
  );
  return (server.protocol === 'https:' ? https : http)
    .request({
      method,
      protocol: server.protocol,
      host: bareHost(server),
      port: server.port,
      path: server.pathname.replace(/\/$/, '') + path + search,
      headers: { ...defaults, ...content, ...request.headers, ...Object.fromEntries(own) },
      agent,
      signal,
    })
    .end(payload);
}

function decompressed(response: IncomingMessage): Readable {
  if (response.headers['content-encoding'] !== 'gzip') return response;
  // The reader of the last stream gets any error.
  return pipeline(response, createGunzip({ chunkSize: 128 * 1024 }), () => undefined);
}

async function* readChunks(stream: Readable, onChunk: () => void): AsyncIterable<Buffer> {
  for await (const chunk of stream) {
    onChunk();
    yield chunk as Buffer;
  }
}
