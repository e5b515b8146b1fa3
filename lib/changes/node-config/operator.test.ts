import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { toNode } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { diffMachineConfigs, toMachineConfigDetail } from '@/lib/mco/machine-config';
import { decodeDataUrl } from '@/server/queries/data-url';
import { node, object } from '@/testing/diagnosis';
import { planDeleteKubeletConfig, planSaveKubeletConfig } from './kubelet-config';
import { planConfigurePool } from './pool';

const GROUP = 'machineconfiguration.openshift.io';
const make = (kind: string, name: string, patch: object) =>
  object(`${GROUP}/v1`, kind, name, { metadata: { namespace: null } }, patch);

const pool = (name: string, roles = [name]) =>
  make('MachineConfigPool', name, {
    metadata: { labels: { pool: name } },
    spec: {
      nodeSelector: { matchLabels: { [name]: '' } },
      machineConfigSelector: { matchExpressions: [{ key: `${GROUP}/role`, operator: 'In', values: roles }] },
    },
  });

const config = (name: string, on: string, suffix: string, kubeletConfig: object) =>
  make('KubeletConfig', name, {
    metadata: { annotations: { [`${GROUP}/mc-name-suffix`]: suffix } },
    spec: { machineConfigPoolSelector: { matchLabels: { pool: on } }, kubeletConfig },
  });

const member = (name: string, ...roles: string[]) => ({
  node: toNode(node({ metadata: { name, labels: Object.fromEntries(roles.map((role) => [role, ''])) } })),
});

const scene = (...configs: KubeObject[]) => ({
  configs,
  pools: [pool('master'), pool('worker'), pool('infra', ['worker', 'infra'])],
  nodes: [
    ...['m1', 'm2', 'm3'].map((name) => member(name, 'master', 'worker')),
    member('w1', 'worker'),
    member('i1', 'worker', 'infra'),
  ],
});

const values = (on: string, kubelet: Record<string, unknown>) => ({
  selector: { pool: on },
  kubelet,
  autoSizingReserved: false,
});
const save = (
  to: ReturnType<typeof values>,
  configs: KubeObject[] = [],
  from: typeof to | null = null,
  name = 'new',
) =>
  planSaveKubeletConfig({ type: 'save-kubelet-config', name, from, to }, scene(...configs), 'abcdefabcdef');
const rebooted = ({ reboots = [] }: ReturnType<typeof save>) =>
  reboots.flatMap(({ nodes }) => nodes.map(({ name }) => name));

describe('a KubeletConfig', () => {
  test('on worker also reboots the custom pools that have none of their own', () => {
    expect(rebooted(save(values('worker', { maxPods: 100 })))).toEqual(['w1', 'i1']);
    expect(
      rebooted(save(values('worker', { maxPods: 100 }), [config('own', 'infra', '', { maxPods: 50 })])),
    ).toEqual(['w1']);
  });

  test.each([
    [values('worker', { clusterDNS: ['10.0.0.10'] }), /refuses clusterDNS/],
    [
      { ...values('worker', { systemReserved: { cpu: '1' } }), autoSizingReserved: true },
      /beside automatic sizing/,
    ],
    [{ ...values('worker', { maxPods: 9 }), selector: {} as never }, /matches no pool/],
    [values('master', { maxPods: 9 }), /limit of ten/],
  ])('is refused where the operator would refuse it: %j', (to, message) => {
    expect(save(to, [config('last', 'master', '9', {})])).toMatchObject({
      writes: [],
      blockers: [{ message: expect.stringMatching(message) }],
    });
  });

  const [first, second] = [
    config('first', 'master', '', { podPidsLimit: 9000 }),
    config('second', 'master', '1', { maxPods: 200 }),
  ];

  test('names the one that it overrides, and the settings that are lost', () => {
    expect(save(values('master', { maxPods: 100 }), [first]).warnings).toMatchObject([
      { message: expect.stringMatching(/overrides first.*podPidsLimit/) },
    ]);
  });

  test('that is overridden reboots nothing when it is edited or deleted', () => {
    const plan = save(
      values('master', { podPidsLimit: 1 }),
      [first, second],
      values('master', { podPidsLimit: 9000 }),
      'first',
    );
    expect([plan.warnings.map(({ kind }) => kind), rebooted(plan)]).toEqual([['overridden'], []]);
    expect(rebooted(planDeleteKubeletConfig('first', scene(first, second)))).toEqual([]);
    expect(rebooted(planDeleteKubeletConfig('second', scene(first, second)))).toEqual(['m1', 'm2', 'm3']);
  });
});

test.each([
  ['master', 2, /quorum/],
  ['worker', 0, /pause the pool/],
  ['worker', '150%', /up to 100%/],
])('maxUnavailable of %s is not set to %j', (name, maxUnavailable, message) => {
  const plan = planConfigurePool(
    { type: 'configure-pool', pool: name, from: { maxUnavailable: null }, to: { maxUnavailable } },
    scene(),
  );
  expect(plan).toMatchObject({ writes: [], blockers: [{ message: expect.stringMatching(message) }] });
});

test('a MachineConfig is decoded, and no credential shows in it or in a diff', () => {
  const withFiles = (secret: string) => {
    const plain = (path: string, text: string) => ({
      path,
      mode: 384,
      contents: { source: `data:,${encodeURIComponent(text)}` },
    });
    const files = [
      {
        path: '/etc/motd',
        contents: { compression: 'gzip', source: `data:;base64,${gzipSync('héllo').toString('base64')}` },
      },
      plain('/var/lib/kubelet/config.json', secret),
      plain('/etc/pki/node.pem', `-----BEGIN EC PRIVATE KEY-----\n${secret}`),
      plain(
        '/etc/proxy.env',
        `HTTP_PROXY=http://me:${secret}@proxy:3128\niscsi.password = ${secret}\nNO_PROXY=.svc`,
      ),
    ];
    return make('MachineConfig', 'rendered', {
      spec: { config: { storage: { files }, passwd: { users: [{ name: 'core', passwordHash: secret }] } } },
    });
  };
  const detail = toMachineConfigDetail(withFiles('hunter2'), decodeDataUrl);
  expect(detail.files).toMatchObject([
    { text: 'héllo' },
    { facts: '0600' },
    {},
    { text: expect.stringContaining('NO_PROXY=.svc') },
  ]);
  const diff = diffMachineConfigs(withFiles('hunter2'), withFiles('hunter3'), decodeDataUrl);
  expect(diff).toContain('# File /var/lib/kubelet/config.json\n  A hidden part differs.');
  expect(JSON.stringify(detail) + diff).not.toContain('hunter');
});
