import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { Context } from 'hono';
import { accepts } from 'hono/accepts';
import { oncePer } from '@/lib/base/collections';

export interface JsonAnswer {
  json: string;
}

const HEADERS = { 'content-type': 'application/json', 'cache-control': 'no-store' };
const WORTH_COMPRESSING = 1_024;

/** A hundred browsers may share an answer, and Hono's middleware would compress it for each. */
const compressed = oncePer(({ json }: JsonAnswer) => promisify(gzip)(json));

export async function jsonResponse(context: Context, answer: JsonAnswer): Promise<Response> {
  const encoding =
    answer.json.length > WORTH_COMPRESSING &&
    accepts(context, { header: 'Accept-Encoding', supports: ['gzip'], default: 'identity' });
  const headers = { ...HEADERS, vary: 'accept-encoding' };
  return encoding === 'gzip'
    ? new Response(await compressed(answer), { headers: { ...headers, 'content-encoding': encoding } })
    : new Response(answer.json, { headers });
}

export function errorResponse({ status, message }: { status: number; message: string }): Response {
  return new Response(JSON.stringify({ error: message }), { status, headers: HEADERS });
}
