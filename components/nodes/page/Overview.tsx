import { uniq } from 'es-toolkit';
import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { YamlLink } from '@/components/resources/YamlLink';
import { Age } from '@/components/ui/Age';
import { PageLink } from '@/components/ui/PageLink';
import { MACHINE } from '@/lib/capi/api';
import { pageUrl } from '@/lib/api/urls';
import type { NodeDetail } from '@/lib/features/nodes/detail';
import type { NodeItem } from '@/lib/features/nodes/node-row';
import { FactTable, Section } from '@/components/ui/Section';

export function Overview({
  row,
  detail: { node, machine },
}: {
  row: NodeItem;
  detail: NodeDetail;
}): ReactNode {
  const cluster = useCluster();
  const { osImage, kernel, runtime, architecture } = node?.system ?? {};
  const addresses = (node ?? machine)?.addresses ?? [];
  const infrastructure = machine?.infrastructure;
  const facts: [string, ReactNode][] = [
    ['Group', row.group && <PageLink href={pageUrl.group(cluster, row.group)}>{row.group}</PageLink>],
    [
      'Machine',
      machine && (
        <>
          <YamlLink object={{ ...MACHINE, name: machine.name, namespace: machine.namespace }}>
            {machine.name}
          </YamlLink>
          {machine.phase && ` · ${machine.phase}`}
        </>
      ),
    ],
    [
      'Infrastructure machine',
      infrastructure && (
        <>
          <YamlLink object={infrastructure}>{infrastructure.name}</YamlLink> · {infrastructure.kind}
        </>
      ),
    ],
    ['Provider ID', row.providerID],
    ...uniq(addresses.map(({ type }) => type)).map((type): [string, string] => [
      type || 'Address',
      addresses.flatMap((each) => (each.type === type ? each.address : [])).join(', '),
    ]),
    ['Zone', row.zone],
    ['Kubernetes', row.version],
    ['Container runtime', runtime],
    ['System', [osImage, kernel, architecture].filter(Boolean).join(' · ')],
    ['Age', row.createdAt && <Age since={row.createdAt} />],
  ];
  return (
    <Section title="Overview">
      <FactTable label="Overview" rows={facts.filter(([, value]) => value)} />
    </Section>
  );
}
