import type { Writable } from 'node:stream';

/** The standard streams. A write resolves once it has left, so that an exit cuts nothing off. */
export interface Terminal {
  stdin: AsyncIterable<Uint8Array> & { isTTY?: boolean };
  print(text: string): Promise<void>;
  warn(text: string): Promise<void>;
}

function writerTo(stream: Writable): Terminal['print'] {
  // A reader that has seen enough, such as `head`, is no failure.
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  return (text) => new Promise((resolve) => stream.write(text, () => resolve()));
}

export function processTerminal(): Terminal {
  return {
    get stdin() {
      return process.stdin;
    },
    print: writerTo(process.stdout),
    warn: writerTo(process.stderr),
  };
}
