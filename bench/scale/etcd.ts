/** Reads and writes stored objects inside etcd, which costs a fraction of having the API server admit each write. */
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { loopbackUrl } from '@/sandbox/host/flags';
import { KubeClient } from '@/sandbox/kube/client';

/** Values are Protobuf, a character to a byte. It stores lengths, so a text can only be replaced by one as long. */
export interface Etcd {
  get(key: string): Promise<string>;
  put(key: string, value: string): Promise<unknown>;
}

export const podKey = ({ namespace, name }: { namespace?: string; name: string }): string =>
  `/registry/pods/${namespace}/${name}`;

export function etcdOf({ etcdPort, authority, serving }: ControlPlane): Etcd {
  const client = new KubeClient({ server: loopbackUrl(etcdPort), ca: authority.cert, ...serving });
  const encode = (bytes: string): string => Buffer.from(bytes, 'latin1').toString('base64');
  return {
    async get(key) {
      const { kvs } = await client.request<{ kvs: [{ value: string }] }>('POST', '/v3/kv/range', {
        key: encode(key),
      });
      return Buffer.from(kvs[0].value, 'base64').toString('latin1');
    },
    put: (key, value) => client.request('POST', '/v3/kv/put', { key: encode(key), value: encode(value) }),
  };
}

/** Each copy has its own texts where the original has `texts`. */
export async function copy(etcd: Etcd, key: string, texts: string[], copies: string[][]): Promise<void> {
  const stored = await etcd.get(key);
  // One at a time: the API server takes a revision for the version of one object.
  for (const own of copies) {
    const rewrite = (bytes: string): string =>
      texts.reduce((result, text, index) => result.replaceAll(text, own[index] ?? text), bytes);
    await etcd.put(rewrite(key), rewrite(stored));
  }
}
