import { expect, it } from 'vitest';
import { joinSettings } from '@/sandbox/provider/kubeadm-join';

const withFlag = (name: string, value: string) => ({
  nodeRegistration: { kubeletExtraArgs: [{ name, value }] },
});

it('does not start a kubelet that is given a role as a label', () => {
  const join = (labels: string) =>
    joinSettings({ joinConfiguration: withFlag('node-labels', labels) }, false);
  expect(join('node-role.kubernetes.io/ingress=')).toBeUndefined();
  expect(join('node.kubernetes.io/pool=a')?.labels).toEqual({ 'node.kubernetes.io/pool': 'a' });
});

it('reads maxPods from a kubelet patch, unless a flag sets it', () => {
  const patches = { directory: '/etc/patches' };
  const files = [{ path: '/etc/patches/kubeletconfiguration0+strategic.json', content: '{"maxPods": 60}' }];
  expect(joinSettings({ files, joinConfiguration: { patches } }, false)?.config).toEqual({ maxPods: 60 });
  const joinConfiguration = { patches, ...withFlag('max-pods', '70') };
  expect(joinSettings({ files, joinConfiguration }, false)?.config).toEqual({ maxPods: '70' });
});

it("gives a control plane node kubeadm's taint, unless a list replaces it", () => {
  expect(joinSettings({}, true)?.taints).toEqual([
    { key: 'node-role.kubernetes.io/control-plane', effect: 'NoSchedule' },
  ]);
  expect(joinSettings({ joinConfiguration: { nodeRegistration: { taints: [] } } }, true)?.taints).toEqual([]);
});
