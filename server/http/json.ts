import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context } from 'hono';
import { accepts } from 'hono/accepts';
import { oncePer } from '@/lib/base/collections';
import type { RouterEnv } from './context';

export interface JsonAnswer {
  json: string;
}

const HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store' };
const WORTH_COMPRESSING = 1_024;

/** A hundred browsers may share an answer, and Hono's middleware would compress it for each. */
const compressed = oncePer(({ json }: JsonAnswer) => promisify(gzip)(json));

/** It writes to Node's own response, because a stream around the text would cost more than most answers do. */
export async function jsonResponse(context: Context<RouterEnv>, answer: JsonAnswer): Promise<Response> {
  const encoding =
    answer.json.length > WORTH_COMPRESSING &&
    accepts(context, { header: 'Accept-Encoding', supports: ['gzip'], default: 'identity' });
  const body = encoding === 'gzip' ? await compressed(answer) : answer.json;
  const headers = {
    ...HEADERS,
    vary: 'accept-encoding',
    'content-length': Buffer.byteLength(body),
    ...(encoding === 'gzip' && { 'content-encoding': encoding }),
  };
  context.env.outgoing.writeHead(200, headers).end(body);
  return RESPONSE_ALREADY_SENT;
}

export function errorResponse({ status, message }: { status: number; message: string }): Response {
  return new Response(JSON.stringify({ error: message }), { status, headers: HEADERS });
}
