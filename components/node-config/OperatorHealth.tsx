import type { ReactNode } from 'react';
import { usePolled } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { FactTable, Section } from '@/components/ui/Section';
import { QueryError } from '@/components/ui/StateNotice';
import { Status } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import type { OperatorPart } from '@/lib/features/node-config/form-view';

function health({ ready, desired, problem }: OperatorPart): ReactNode {
  if (problem) return <Status tone="unknown">{problem}</Status>;
  return <Status tone={ready && ready === desired ? 'good' : 'error'}>{`${ready}/${desired} Ready`}</Status>;
}

export function OperatorHealth(): ReactNode {
  const query = usePolled(clusterUrl(useCluster(), 'machine-config-operator'));
  return (
    <Section title="Machine Config Operator">
      <QueryError query={query} />
      {query.data && (
        <FactTable label="Components" rows={query.data.parts.map((part) => [part.name, health(part)])} />
      )}
    </Section>
  );
}
