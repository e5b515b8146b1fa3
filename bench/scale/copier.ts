/** Copies a stored object inside etcd, which is many times faster than having the API server admit each copy. */
import type { ControlPlane } from '@/sandbox/host/control-plane';
import { loopbackUrl } from '@/sandbox/host/flags';
import { KubeClient } from '@/sandbox/kube/client';

/** Each copy has its own texts where the original has `texts`. Protobuf stores lengths, so they must be as long. */
type Copy = (key: string, texts: string[], copies: string[][]) => Promise<void>;

export function copier({ etcdPort, authority, serving }: ControlPlane): Copy {
  const etcd = new KubeClient({ server: loopbackUrl(etcdPort), ca: authority.cert, ...serving });
  return async (key, texts, copies) => {
    const { kvs } = await etcd.request<{ kvs: [{ value: string }] }>('POST', '/v3/kv/range', {
      key: btoa(key),
    });
    const stored = atob(kvs[0].value);
    // One at a time: the API server takes a revision for the version of one object.
    for (const own of copies) {
      const rewrite = (bytes: string): string =>
        btoa(texts.reduce((result, text, index) => result.replaceAll(text, own[index] ?? text), bytes));
      await etcd.request('POST', '/v3/kv/put', { key: rewrite(key), value: rewrite(stored) });
    }
  };
}
