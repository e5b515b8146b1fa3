import { stringify } from 'yaml';

/** Certificates and keys in PEM. */
export interface Connection {
  server: string;
  ca: string;
  cert?: string;
  key?: string;
  token?: string;
}

export const base64 = (text: string): string => Buffer.from(text).toString('base64');

export function renderKubeconfig(name: string, connection: Connection, namespace?: string): string {
  const { server, ca, cert, key, token } = connection;
  const user = `${name}-user`;
  return stringify(
    {
      apiVersion: 'v1',
      kind: 'Config',
      'current-context': name,
      clusters: [{ name, cluster: { server, 'certificate-authority-data': base64(ca) } }],
      contexts: [{ name, context: { cluster: name, user, namespace } }],
      users: [
        {
          name: user,
          user: {
            'client-certificate-data': cert && base64(cert),
            'client-key-data': key && base64(key),
            token,
          },
        },
      ],
    },
    { lineWidth: 0 },
  );
}
