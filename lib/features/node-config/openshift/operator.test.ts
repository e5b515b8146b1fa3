import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { describeFinding } from '@/lib/api/wording';
import { toNode } from '@/lib/kube/node';
import type { KubeObject } from '@/lib/kube/object';
import { isBlocker } from '@/lib/plan/finding';
import { diffMachineConfigs, toMachineConfigDetail } from './machine-config';
import { decodeDataUrl } from '@/server/queries/node-config/data-url';
import { node, object } from '@/testing/diagnosis';
import { planDeleteKubeletConfig, planSaveKubeletConfig } from './plan-kubelet-config';
import { planConfigurePool } from './plan-pool';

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

const state = (...configs: KubeObject[]) => ({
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
  planSaveKubeletConfig({ type: 'save-kubelet-config', name, from, to }, state(...configs), 'abcdefabcdef');
const rebooted = ({ impact: { reboots } }: ReturnType<typeof save>) =>
  reboots.flatMap(({ nodes }) => nodes.map(({ name }) => name));

describe('a KubeletConfig', () => {
  test('on worker also reboots the custom pools that have none of their own', () => {
    expect(rebooted(save(values('worker', { maxPods: 100 })))).toEqual(['w1', 'i1']);
    expect(
      rebooted(save(values('worker', { maxPods: 100 }), [config('own', 'infra', '', { maxPods: 50 })])),
    ).toEqual(['w1']);
  });

  test.each([
    [
      values('worker', { clusterDNS: ['10.0.0.10'] }),
      'invalid/refused-kubelet-setting',
      /refuses clusterDNS/,
    ],
    [
      { ...values('worker', { systemReserved: { cpu: '1' } }), autoSizingReserved: true },
      'invalid/reserve-with-auto-sizing',
      /beside automatic sizing/,
    ],
    [{ ...values('worker', { maxPods: 9 }), selector: {} as never }, 'no-pool', /matches no pool/],
    [values('master', { maxPods: 9 }), 'pool-full', /limit of ten/],
  ])('is refused where the operator would refuse it: %j', (to, kind, message) => {
    const { plan } = save(to, [config('last', 'master', '9', {})]);
    expect(plan.writes).toEqual([]);
    expect(plan.findings.filter(isBlocker)).toMatchObject([{ kind }]);
    expect(plan.findings.filter(isBlocker).map(describeFinding).join()).toMatch(message);
  });

  const [first, second] = [
    config('first', 'master', '', { podPidsLimit: 9000 }),
    config('second', 'master', '1', { maxPods: 200 }),
  ];

  test('names the one that it overrides, and the settings that are lost', () => {
    const { findings } = save(values('master', { maxPods: 100 }), [first]).plan;
    expect(findings).toEqual([
      {
        kind: 'overrides',
        severity: 'warning',
        subjects: [{ kind: 'MachineConfigPool', name: 'master' }],
        params: { config: 'first', backAtDefault: [['podPidsLimit']] },
      },
    ]);
    expect(findings.map(describeFinding).join()).toMatch(/overrides first.*podPidsLimit/);
  });

  test('that is overridden reboots nothing when it is edited or deleted', () => {
    const proposal = save(
      values('master', { podPidsLimit: 1 }),
      [first, second],
      values('master', { podPidsLimit: 9000 }),
      'first',
    );
    expect([proposal.plan.findings.map(({ kind }) => kind), rebooted(proposal)]).toEqual([
      ['overridden'],
      [],
    ]);
    expect(rebooted(planDeleteKubeletConfig('first', state(first, second)))).toEqual([]);
    expect(rebooted(planDeleteKubeletConfig('second', state(first, second)))).toEqual(['m1', 'm2', 'm3']);
  });
});

test.each([
  ['master', 2, 'invalid/pool-quorum', /quorum/],
  ['worker', 0, 'invalid/pool-max-unavailable-zero', /pause the pool/],
  ['worker', '150%', 'invalid/pool-max-unavailable', /up to 100%/],
])('maxUnavailable of %s is not set to %j', (name, maxUnavailable, kind, message) => {
  const { plan } = planConfigurePool(
    { type: 'configure-pool', pool: name, from: { maxUnavailable: null }, to: { maxUnavailable } },
    state(),
  );
  expect(plan).toMatchObject({
    writes: [],
    findings: [{ kind, severity: 'blocker', field: 'maxUnavailable' }],
  });
  expect(plan.findings.map(describeFinding).join()).toMatch(message);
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

describe('the system reserve', () => {
  const reserving = config('reserve', 'worker', '', { systemReserved: { memory: '3Gi' } });
  const later = config('pods', 'worker', '1', { maxPods: 100 });
  const GIB = 2 ** 30;

  test('of an overridden KubeletConfig still counts, so editing or deleting it reboots the pool', () => {
    const [from, to] = ['3Gi', '4Gi'].map((memory) => values('worker', { systemReserved: { memory } }));
    const edited = save(to, [reserving, later], from, 'reserve');
    expect(rebooted(edited)).toEqual(['w1', 'i1']);
    expect(edited.plan.findings).toContainEqual(
      expect.objectContaining({ kind: 'overridden', params: { by: 'pods', setsReserve: true } }),
    );
    expect(rebooted(planDeleteKubeletConfig('reserve', state(reserving, later)))).toEqual(['w1', 'i1']);
    const otherEdit = values('worker', { ...from.kubelet, maxPods: 50 });
    expect(rebooted(save(otherEdit, [reserving, later], from, 'reserve'))).toEqual([]);
  });

  test('is not lost when a KubeletConfig without one comes later', () => {
    const { findings } = save(values('worker', { maxPods: 100 }), [reserving]).plan;
    expect(findings.find(({ kind }) => kind === 'overrides')?.params).toEqual({
      config: 'reserve',
      backAtDefault: [],
    });
  });

  test.each([
    ['a new 4.21 cluster', 'v1.34.2', 'worker', [], 3],
    ['one that was upgraded', 'v1.34.2', 'worker', [{ name: '50-worker-auto-sizing-disabled' }], 0],
    ['4.20', 'v1.33.5', 'worker', [], 0],
    ['the control plane', 'v1.34.2', 'master', [], 0],
  ])('setting only its CPU on %s', (_, version, role, source, freedGiB) => {
    const size = { cpu: 16, memory: 64 * GIB };
    const own = pool(role);
    const nodes = [
      {
        node: {
          ...member('n1', role).node,
          version,
          capacity: size,
          allocatable: { cpu: 15.5, memory: 59 * GIB },
        },
      },
    ];
    const pools = [{ ...own, spec: { ...own.spec, configuration: { source } } }];
    const to = values(role, { systemReserved: { cpu: '1' } });
    const { plan, impact } = planSaveKubeletConfig(
      { type: 'save-kubelet-config', name: 'new', from: null, to },
      { pools, nodes, configs: [] },
      'abcdefabcdef',
    );
    expect(impact.reboots[0].nodes[0].allocatable).toEqual({ cpu: 15, memory: (59 + freedGiB) * GIB });
    expect(plan.findings.some(({ kind }) => kind === 'automatic-reserve-ends')).toBe(freedGiB > 0);
  });
});
