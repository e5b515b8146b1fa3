import { onTestFinished } from 'vitest';
import type { Change } from '@/lib/api/changes';
import { LOCAL_CLUSTER } from '@/lib/kube/cluster-ref';
import { stopDrains } from '@/server/changes/nodes/drain/runs';
import { openProxy } from '@/testing/connection';
import { messages, openConsole } from '@/testing/console';
import { nodeScene } from '@/testing/nodes';
import type { TestSandbox } from '@/testing/sandbox';

/** A console and a scene, both of which end with the test. */
export function openNodes(sandbox: TestSandbox, options?: Parameters<typeof openConsole>[1]) {
  const scene = nodeScene(sandbox);
  onTestFinished(() => scene.cleanUp());
  const app = openConsole(sandbox, options);
  onTestFinished(stopDrains);
  const refusal = async (change: Change) => messages((await app.preview(change)).blockers);
  return { ...scene, ...app, refusal };
}

/** The same on the workload cluster as `-/local`, through a proxy that sees every request. */
export async function openProxiedNodes(sandbox: TestSandbox) {
  const proxy = await openProxy(sandbox.workload.kubeconfig);
  return { proxy, ...openNodes(sandbox, { kubeconfig: proxy.kubeconfig, cluster: LOCAL_CLUSTER }) };
}
