import { createReadStream } from 'node:fs';
import { errorCode, errorMessage } from '@/server/kube/error';
import { decodeText } from '@/lib/base/decode';
import type { Terminal } from './terminal';

const MAX_MEBIBYTES = 32;

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder; name the files in it',
  EACCES: 'this user may not read it',
};

export interface Input {
  /** What to call it in an error. */
  name: string;
  /** Without a byte order mark, and with `\n` for every line end. */
  text: string;
  /** With its own line ends, for what is passed through. */
  verbatim: string;
}

async function readBytes(source: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source) {
    size += chunk.length;
    if (size > MAX_MEBIBYTES * 2 ** 20) throw new Error(`it is larger than ${MAX_MEBIBYTES} MiB`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** The text of a file, or for `-` that of standard input. */
export async function readInput(file: string, terminal: Terminal): Promise<Input> {
  const name = file === '-' ? 'standard input' : file;
  if (file === '-' && terminal.stdin.isTTY) throw new Error('Nothing is piped to standard input.');
  try {
    const bytes = await readBytes(file === '-' ? terminal.stdin : createReadStream(file));
    const verbatim = decodeText(bytes);
    return { name, verbatim, text: verbatim.replace(/\r+\n|\r/g, '\n') };
  } catch (error) {
    const cause = CAUSES[errorCode(error) ?? ''] ?? errorMessage(error);
    throw new Error(`Cannot read ${name}: ${cause}.`, { cause: error });
  }
}
