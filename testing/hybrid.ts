import { PROVIDER_FIXTURES } from '@/testing/provider-fixtures';
import { sharedSandbox, type TestSandbox } from '@/testing/sandbox';
import { hasUpstream } from '@/testing/upstream';

let hybrid: Promise<TestSandbox> | undefined;

async function install(): Promise<TestSandbox> {
  // This flavour has upstream's vSphere CRD already, so the fixture replaces nothing that other tests rely on.
  const sandbox = await sharedSandbox(hasUpstream ? 'upstream-v1.14' : 'v1beta1');
  await sandbox.installCrd(...PROVIDER_FIXTURES.map(({ crd }) => crd));
  return sandbox;
}

/** A shared sandbox that has the machine template CRD of every provider fixture. */
export const hybridSandbox = (): Promise<TestSandbox> => (hybrid ??= install());
