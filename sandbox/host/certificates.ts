import 'reflect-metadata';
import { KeyObject, type webcrypto } from 'node:crypto';
import * as x509 from '@peculiar/x509';
import { LOOPBACK } from '@/sandbox/host/ports';

/** Both in PEM. */
export interface KeyPair {
  cert: string;
  key: string;
}

export interface Authority {
  cert: string;
  issueClient(user: string, groups: string[]): Promise<KeyPair>;
  /** For any server on loopback. It is a client certificate too, for servers that call each other. */
  issueServer(): Promise<KeyPair>;
}

const ALGORITHM = { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' };
const DAY_MS = 86_400_000;

const newKeys = (): Promise<CryptoKeyPair> => crypto.subtle.generateKey(ALGORITHM, true, ['sign', 'verify']);

export async function createAuthority(name: string): Promise<Authority> {
  const keys = await newKeys();
  const common = {
    notBefore: new Date(Date.now() - DAY_MS),
    notAfter: new Date(Date.now() + 3650 * DAY_MS),
    signingAlgorithm: ALGORITHM,
  };
  const root = await x509.X509CertificateGenerator.createSelfSigned({
    ...common,
    name: [{ CN: [name] }],
    keys,
    extensions: [
      new x509.BasicConstraintsExtension(true, undefined, true),
      new x509.KeyUsagesExtension(x509.KeyUsageFlags.keyCertSign, true),
    ],
  });

  async function issue(subject: x509.JsonName, extensions: x509.Extension[]): Promise<KeyPair> {
    const { publicKey, privateKey } = await newKeys();
    const cert = await x509.X509CertificateGenerator.create({
      ...common,
      subject,
      issuer: root.subject,
      publicKey,
      signingKey: keys.privateKey,
      extensions,
    });
    const key = KeyObject.from(privateKey as webcrypto.CryptoKey).export({ type: 'sec1', format: 'pem' });
    return { cert: cert.toString('pem'), key: key.toString() };
  }

  const { clientAuth, serverAuth } = x509.ExtendedKeyUsage;
  return {
    cert: root.toString('pem'),
    issueClient: (user, groups) =>
      issue(
        [...groups.map((group) => ({ O: [group] })), { CN: [user] }],
        [new x509.ExtendedKeyUsageExtension([clientAuth])],
      ),
    issueServer: () =>
      issue(
        [{ CN: ['sandbox-server'] }],
        [
          new x509.ExtendedKeyUsageExtension([serverAuth, clientAuth]),
          new x509.SubjectAlternativeNameExtension([
            { type: 'ip', value: LOOPBACK },
            { type: 'dns', value: 'localhost' },
            { type: 'dns', value: 'kubernetes' },
          ]),
        ],
      ),
  };
}
