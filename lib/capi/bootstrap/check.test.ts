import { describe, expect, test } from 'vitest';
import { sentenceFor } from '@/lib/base/kinded';
import { formatPath } from '@/lib/base/path';
import { PUBLIC_KEY, withFlags, withPatch } from '@/testing/bootstrap';
import { bootstrapFaults } from './check';
import { BOOTSTRAP_WORDING } from './wording';

const faultsOf = (config, target = {}) =>
  bootstrapFaults(config, ['joinConfiguration'], { os: 'Linux', minorVersion: 34, ...target });

const summary = (config, target?) =>
  faultsOf(config, target).map(({ kind, fatal }) => `${kind.replace('bootstrap/', '')}${fatal ? '' : '?'}`);

const file = (fields, rest = {}) => ({ files: [{ path: '/etc/motd', content: 'Hi\n', ...fields }], ...rest });
const ignition = (fields) => file({ permissions: '0644', ...fields }, { format: 'ignition' });
const users = (...list) => ({ users: [{ name: 'default' }, ...list] });
const key = (comment) => users({ name: 'ops', sshAuthorizedKeys: [`${PUBLIC_KEY} ${comment}`] });
const commands = (...preKubeadmCommands) => ({ preKubeadmCommands });

// A question mark stands for a fault that does not surely stop a machine.
describe.each([
  [
    'a file',
    [
      [file({ content: '   Welcome\nto prod\n' }), 'file-indent'],
      [file({ content: '\n    \n  Welcome\n' }), 'file-indent'],
      [file({ content: '  Welcome\n  to prod\n' }), 'file-altered?'],
      [file({ content: 'Welcome\r\nto prod\r\n' }), 'file-altered?'],
      [file({ content: '\n\nWelcome\n\tto prod\n' })],
      [file({ content: '\x1b[31mprod\x1b[0m\n' }), 'file-character'],
      [file({ content: 'one\rtwo\n' }), 'file-character'],
      [file({ content: 'one\u2028two\n' }), 'file-character'],
      [file({ content: 'Grüße 🎉\n' })],
      [file({ content: 'not base64!', encoding: 'base64' }), 'file-base64'],
      [file({ content: 'SGkK\nSGk=\n', encoding: 'base64' })],
      [file({ owner: 'ops:ops' }, users({ name: 'ops' })), 'owner-too-early'],
      [file({ owner: 'root:ops' }, users({ name: 'ops' })), 'owner-too-early'],
      [file({ owner: 'ops' }, { ...users({ name: 'ops' }), bootCommands: ['useradd ops'] })],
      [file({ owner: '1000:1000' }), 'owner-is-number'],
      [file({ owner: 'etcd:etcd' }), 'owner-unknown?'],
      [file({ owner: 'root:adm' })],
      [file({ permissions: 'rw-r--r--' }), 'file-mode?'],
      [file({ path: '/etc/a: b' }), 'needs-quotes'],
      [file({ path: '/etc/a #b' }), 'needs-quotes'],
      [file({ path: 'C:\\k\\a.txt' }), 'file-path'],
      [ignition({ permissions: undefined }), 'file-mode-missing'],
      [ignition({ permissions: '644' }), 'file-mode'],
      [ignition({ path: 'etc/motd' }), 'file-path'],
      [ignition({ content: '\tWelcome\n' }), 'file-indent'],
      [{ ...ignition({ owner: 'ops', content: '{{ .Name }}\n' }), users: [{ name: 'ops' }] }],
    ],
  ],
  [
    'a user',
    [
      [key('ops@laptop # work')],
      [key('ops: laptop'), 'needs-quotes'],
      [key('laptop:'), 'needs-quotes'],
      [key('ops\nruncmd: []'), 'needs-quotes'],
      [key('ops\n')],
      [key('{{ ops'), 'jinja-syntax'],
      [key('{{ops}}'), 'jinja-variable'],
      [users({ name: 'ops', sudo: 'ALL=(ALL) NOPASSWD:ALL' })],
      [users({ name: 'ops', sudo: "['ALL=(ALL) NOPASSWD: ALL']" })],
      [users({ name: 'ops', sudo: 'ALL=(ALL) NOPASSWD: ALL' }), 'needs-quotes'],
      [users({ name: 'ops', passwd: '*' }), 'needs-quotes'],
      [users({ name: 'no' }), 'needs-quotes'],
      [users({ name: 'constructor' })],
      [{ users: [{ name: 'ops' }] }, 'default-login?'],
      [{ ntp: { servers: ['fd00::1', 'fd00::'] } }, 'needs-quotes'],
    ],
  ],
  [
    'Jinja',
    [
      [commands('hostname "{{ ds.meta_data.hostname }}"', 'echo {{ v1.region | upper }}')],
      [commands('{% if v1.region %}', 'echo {{ region }}', '{% endif %}')],
      [commands('{% raw %}docker ps -f {{.ID}} ${#a}{% endraw %}', '{# a note #}')],
      [commands('{% for disk in ds.disks %}echo {{ disk.name }}{% endfor %}')],
      [commands('echo ${#disks[@]}'), 'jinja-syntax'],
      [commands('crictl inspect --template {{.status.id}}'), 'jinja-syntax'],
      [commands('echo {{ ds.meta_data["hostname"] }}'), 'jinja-syntax'],
      [commands('{% if v1.region %}'), 'jinja-syntax'],
      [commands('printf {%s}'), 'jinja-syntax'],
      [file({ content: 'a: {{ Values.name }}\n' }), 'jinja-variable'],
      [file({ content: 'Hello {{ name }}\n' }), 'jinja-variable?'],
      [file({ path: '/etc/{{app}}.conf' }), 'jinja-variable'],
      [file({ path: '/etc/a{%b' }), 'jinja-syntax'],
      [file({ path: '/etc/{{ local_hostname }}.conf' })],
      [
        withFlags({
          'provider-id': 'aws:///{{ ds.meta_data.instance_id }}',
          'node-labels': 'zone={{ v1.region }}',
        }),
      ],
      [withFlags({ 'node-labels': 'a={{b' }), 'jinja-syntax'],
      [withFlags({ 'provider-id': '{% x %}' }), 'jinja-syntax'],
      [{ joinConfiguration: { nodeRegistration: { name: '{{ hostname }}' } } }, 'jinja-variable'],
    ],
  ],
  [
    'a kubelet flag',
    [
      [withFlags({ 'node-labels': 'a=b,node.kubernetes.io/pool=a,beta.kubernetes.io/instance-type=m' })],
      [withFlags({ 'node-labels': 'node-restriction.kubernetes.io/pool=a' }), 'node-label'],
      [withFlags({ 'node-labels': 'kubernetes.io/instance-type=m' }), 'node-label'],
      [withFlags({ 'node-labels': 'beta.kubernetes.io/hostname=m' }), 'node-label'],
      [withFlags({ node_labels: 'a.k8s.io/b=c' }), 'node-label'],
      [withFlags({ 'node-labels': 'a=b, c=d' }), 'flag-space'],
      [withFlags({ 'node-labels': 'a' }), 'flag-value'],
      [withFlags({ 'node-labels': 'a=b/c' }), 'label-syntax'],
      [withFlags({ 'rotate-server-certificates': '' }), 'flag-value'],
      [withFlags({ 'fail-swap-on': 'no' }), 'flag-value'],
      [withFlags({ 'max-pods': 'many' }), 'flag-value'],
      [withFlags({ 'max-pods': '${MAX_PODS}' })],
      [withFlags({ 'cpu-manager-policy': 'statik' }), 'flag-value'],
      [withFlags({ 'eviction-hard': 'memory.available=1Gi' }), 'flag-value'],
      [withFlags({ 'eviction-hard': 'nodefs.available<0%,imagefs.available<0%' })],
      [withFlags({ 'kube-reserved': 'cpus=1' }), 'setting-key'],
      [withFlags({ 'register-with-taints': 'a=b' }), 'taint'],
      [withFlags({ maxpods: '50' }), 'flag-unknown'],
      [withFlags({ '--max-pods': '50' }), 'flag-unknown'],
      [withFlags({ constructor: '1' }), 'flag-unknown'],
      [withFlags({ 'container-runtime': 'remote' }), 'flag-removed'],
      [withFlags({ 'image-gc-high-threshold': '70' }), 'image-collection'],
    ],
  ],
  [
    'a kubelet patch',
    [
      [withPatch('kind: KubeletConfiguration\nserializeImagePulls: no\nmaxPods: null\n')],
      [withPatch('maxpods: 50\n'), 'setting-unknown?'],
      [withPatch('authentication: { anonymus: { enabled: false } }\n'), 'setting-unknown?'],
      [withPatch('serializeImagePulls: maybe\n'), 'setting-value'],
      [withPatch('cpuManagerPolicy: statik\n'), 'setting-value'],
      [withPatch('maxPods: 50\n---\nsystemReserved: { cpu: 1 }\n'), 'setting-value'],
      [withPatch('syncFrequency: 60\n'), 'setting-value'],
      [withPatch('evictionHard: { memory.free: 1Gi }\n'), 'setting-key'],
      [withPatch('evictionSoft: { memory.available: 1Gi }\n'), 'setting-needs'],
      [withPatch('cpuManagerPolicy: static\n'), 'setting-needs?'],
      [withPatch('cpuManagerPolicy: static\nkubeReserved: { cpu: 500m }\n')],
      [withPatch('shutdownGracePeriodCriticalPods: 10s\n'), 'setting-order'],
      [withPatch('maxPods: [\n'), 'patch-syntax'],
      [withPatch('maxPods: 50\n', 'kubeletconfiguration+fancy.yaml'), 'patch-name'],
      [
        withPatch('[{"op": "add", "path": "/maxPods", "value": "50"}]', 'kubeletconfiguration+json.json'),
        'setting-value',
      ],
      [withPatch('anything: goes\n', 'etcd.yaml')],
      [{ ...withPatch(''), files: [] }, 'patches-missing?'],
    ],
  ],
])('%s', (_, cases) => {
  test.each(cases.map(([config, ...faults]) => [JSON.stringify(config), faults, config]))(
    '%s has the faults %j',
    (_, faults, config) => expect(summary(config)).toEqual(faults),
  );
});

test.each([
  [file({ path: 'C:\\k\\a.ps1' }, commands('powershell C:/k/a.ps1')), []],
  [file({ path: '/etc/sysctl.d/90.conf' }), ['linux-path']],
  [file({ path: 'c:/k/a.sh', content: '#!/bin/bash\n' }), ['linux-script']],
  [commands('systemctl restart containerd'), ['linux-script']],
  [{ users: [{ name: 'capi', groups: 'Administrators' }] }, []],
])('on Windows %j has the faults %j', (config, faults) => {
  expect(summary(config, { os: 'Windows' })).toEqual(faults);
});

test('a flag is judged by the version of Kubernetes', () => {
  const judged = (flag, minorVersion) => summary(withFlags({ [flag]: 'a' }), { minorVersion });
  expect([34, 35, undefined].map((minor) => judged('pod-infra-container-image', minor))).toEqual([
    [],
    ['flag-removed'],
    ['flag-removed?'],
  ]);
  expect(judged('from-the-future', 40)).toEqual(['flag-unknown?']);
});

test('a flag can complete a patch, and replaces the taints at join time', () => {
  const { files, joinConfiguration } = withPatch('evictionSoft: { memory.available: 1Gi }\n');
  const nodeRegistration = {
    kubeletExtraArgs: {
      'eviction-soft-grace-period': 'memory.available=1m',
      'register-with-taints': 'a:NoSchedule',
    },
    taints: [{ key: 'b', effect: 'NoSchedule' }],
  };
  expect(
    faultsOf({ files, joinConfiguration: { ...(joinConfiguration as object), nodeRegistration } }),
  ).toMatchObject([{ kind: 'bootstrap/taints-replaced', params: { taints: ['b:NoSchedule'] } }]);
});

test.each([
  [withPatch('maxpods: 50\n'), 'files[0].content', 'Did you mean maxPods?'],
  [
    withPatch('cpuManagerPolicy: statik\n'),
    'files[0].content',
    'cpuManagerPolicy. Give one of none, static.',
  ],
  [file({ content: '\x1b[0m' }), 'files[0].content', 'U+001B in /etc/motd'],
  [key('a: b'), 'users[1].sshAuthorizedKeys[0]', 'users.sshAuthorizedKeys'],
  [
    withFlags({ 'node-labels': 'node-restriction.kubernetes.io/pool=a' }),
    'joinConfiguration.nodeRegistration.kubeletExtraArgs[0].value',
    'under Node labels in Group Configuration',
  ],
])('the fault of %j is at %s, and says %j', (config, place, words) => {
  expect(
    faultsOf(config).map((fault) => [formatPath(fault.path), sentenceFor(BOOTSTRAP_WORDING, fault)]),
  ).toEqual([[place, expect.stringContaining(words)]]);
});
