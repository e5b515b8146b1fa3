import type { ApiVersion } from '@/sandbox/crds/define';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Schema } from '@/sandbox/crds/schema';

function kubeletExtraArgs(version: ApiVersion): Schema {
  const description = 'Flags for the kubelet, without the dashes.';
  if (version === 'v1beta1') return s.stringMap(description);
  const fields = {
    name: s.text('The flag.', { maxLength: 256 }),
    value: s.mayBeEmpty(s.text('Its value.', { maxLength: 1024 })),
  };
  return s.list(description, s.object('One flag.', fields, ['name', 'value']), {
    ...s.keyedBy('name', 'value'),
    maxItems: 100,
    'x-kubernetes-validations': [
      { rule: 'self.all(x, self.exists_one(y, x.name == y.name))', message: 'each name may occur only once' },
    ],
  });
}

const joinTaint = s.object(
  'A taint.',
  {
    key: s.mayBeEmpty(p.taintFields.key),
    value: s.mayBeEmpty(p.taintFields.value),
    effect: s.mayBeEmpty(s.text('NoSchedule, PreferNoSchedule or NoExecute.')),
  },
  ['effect', 'key'],
);

function kubeadmPhase(version: ApiVersion, description: string): Schema {
  return s.openObject(description, {
    nodeRegistration: s.openObject('How the node registers.', {
      name: s.text("The node's name."),
      criSocket: s.text("The container runtime's socket."),
      kubeletExtraArgs: kubeletExtraArgs(version),
      taints: s.mayBeEmpty(s.list('Taints that the node has when it joins.', joinTaint)),
    }),
    patches: s.object('Patches for what kubeadm sets up.', {
      directory: s.text('The folder on the machine that holds them.'),
    }),
  });
}

const file = s.object(
  'A file.',
  {
    path: s.text('Where it goes.'),
    owner: s.text('Its owner, such as root:root.'),
    permissions: s.text('Its mode, such as 0644.'),
    encoding: s.choice('How the content is encoded.', ['base64', 'gzip', 'gzip+base64']),
    append: s.flag('Adds to the file if it exists.'),
    content: s.text('Its content.', { maxLength: 10_240 }),
    contentFrom: s.object(
      'Where its content comes from.',
      {
        secret: s.object('A key of a Secret.', { name: s.text('The Secret.'), key: s.text('The key.') }, [
          'key',
          'name',
        ]),
      },
      ['secret'],
    ),
  },
  ['path'],
);

const user: Schema = {
  ...s.openObject('A user.', {
    name: s.text('The login name.'),
    sudo: s.text('A sudoers rule.'),
    sshAuthorizedKeys: s.mayBeEmpty(s.strings('Public keys that may log in.')),
  }),
  required: ['name'],
};

export function kubeadmConfigSpec(version: ApiVersion): Schema {
  return s.openObject('How kubeadm turns a machine into a node.', {
    clusterConfiguration: s.openObject('Settings of the whole control plane.'),
    initConfiguration: kubeadmPhase(version, 'For the first control plane machine.'),
    joinConfiguration: kubeadmPhase(version, 'For every machine that joins.'),
    files: s.list('Files to write before kubeadm runs.', file, { maxItems: 200 }),
    preKubeadmCommands: s.strings('Commands to run before kubeadm.'),
    postKubeadmCommands: s.strings('Commands to run after kubeadm.'),
    users: s.list('Users to create.', user),
    ntp: s.object('Time synchronisation.', {
      enabled: s.flag('Turns it on.'),
      servers: s.mayBeEmpty(s.strings('The time servers.')),
    }),
    format: s.choice('The format of the bootstrap data.', ['cloud-config', 'ignition']),
  });
}
