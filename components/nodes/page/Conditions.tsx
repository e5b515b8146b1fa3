import type { ReactNode } from 'react';
import { usePolled } from '@/components/data/api';
import { useCluster } from '@/components/data/cluster';
import { Age } from '@/components/ui/Age';
import { QueryError } from '@/components/ui/StateNotice';
import { Status, type Tone } from '@/components/ui/Status';
import { clusterUrl } from '@/lib/api/route-url';
import type { Condition } from '@/lib/kube/conditions';
import { FactTable, Section } from '@/components/ui/Section';

/** The types that are well when True. A type that neither pattern knows is not judged. */
const WELL_WHEN_TRUE = /(Ready|Healthy|Succeeded|^Available|^UpToDate)$/;
const WELL_WHEN_FALSE = /(Pressure|Unavailable|Problem|^Paused|^Deleting|^Updating)$/;

function toneOf({ type, status }: Condition): Tone {
  if (status === 'Unknown') return 'unknown';
  if (WELL_WHEN_FALSE.test(type)) return status === 'False' ? 'good' : 'warning';
  if (WELL_WHEN_TRUE.test(type)) return status === 'True' ? 'good' : 'warning';
  return 'info';
}

export function Conditions({ title, conditions }: { title: string; conditions: Condition[] }): ReactNode {
  if (conditions.length === 0) return null;
  return (
    <Section title={title}>
      <FactTable
        label={title}
        headings={['Condition', 'Status', 'For', 'Details']}
        rows={conditions.map((condition) => [
          condition.type,
          <Status key="status" tone={toneOf(condition)}>
            {condition.status}
          </Status>,
          <Age key="since" since={condition.since} />,
          condition.message ?? condition.reason,
        ])}
      />
    </Section>
  );
}

export function MachineConditions({ machine }: { machine: string }): ReactNode {
  const query = usePolled(clusterUrl(useCluster(), 'machines/:machine/conditions', { machine }));
  return (
    <>
      <QueryError query={query} />
      <Conditions title="Machine conditions" conditions={query.data?.conditions ?? []} />
    </>
  );
}
