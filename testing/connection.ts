// Support for tests of the connection. All that it opens is closed when the test ends.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';
import type { Caller } from '@/server/kube/caller';
import type { Connection } from '@/server/fleet/connection';
import { createFleet } from '@/server/fleet/fleet';
import type { Tuning } from '@/server/kube/tuning';
import type { Settings } from '@/server/settings';
import { startFaultProxy } from '@/testing/fault-proxy';

export const CALLER: Caller = { kind: 'launch-token' };

const QUICK: Partial<Tuning> = { renewMs: 0, discoveryMs: 200, retryMs: 300, recheckMs: 300, signalMs: 0 };

export function openFleet(kubeconfig: string, overrides: Partial<Settings & Tuning> = {}) {
  const settings = { kubeconfigFiles: [kubeconfig], workloadContexts: {}, ...overrides };
  const fleet = createFleet(settings, { ...QUICK, ...overrides });
  onTestFinished(() => fleet.close());
  return fleet;
}

export async function openProxy(kubeconfig: string) {
  const proxy = await startFaultProxy(kubeconfig);
  onTestFinished(() => proxy.close());
  return proxy;
}

/** Returns a function that writes a file into a new folder and returns its path. */
export function scratchFolder() {
  const folder = mkdtempSync(path.join(tmpdir(), 'nodedeck-test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return (name: string, content: string | Uint8Array) => {
    const file = path.join(folder, name);
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, content, { mode: 0o700 });
    return file;
  };
}

/** A kubeconfig whose context, cluster and user all have one name. */
export function kubeconfigOf(cluster: object, user: object, name = 'test') {
  return stringify({
    'current-context': name,
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
}

export async function whoAmI({ api }: Connection) {
  const apiVersion = 'authentication.k8s.io/v1';
  const { body } = await api.as(CALLER).request({
    method: 'POST',
    path: `/apis/${apiVersion}/selfsubjectreviews`,
    body: { apiVersion, kind: 'SelfSubjectReview' },
  });
  return (body as { status: { userInfo: { username: string; groups: string[] } } }).status.userInfo;
}
