import { type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';

/** The vendor publishes no CRDs. These have the fields that its Helm chart writes. */
export function shturvalCrds(): Crd[] {
  const common = { group: GROUPS.infrastructure, version: 'v1beta1' };
  const machine = s.object('A machine that claims an existing host.', {
    hostSelector: p.selector,
    nodeType: s.choice('What the host becomes.', ['master', 'worker']),
    providerConfigName: s.text('The provider instance that manages the hosts.'),
    providerID: s.text('Set by the provider.'),
  });
  return [
    defineCrd({ ...common, kind: 'ShturvalHost', spec: s.openObject('An existing host.') }),
    defineCrd({ ...common, kind: 'ShturvalMachine', spec: machine }),
    defineCrd({
      ...common,
      kind: 'ShturvalMachineTemplate',
      spec: p.templateOf('v1beta1', 'Which hosts the machines of a group claim.', machine),
    }),
  ];
}
