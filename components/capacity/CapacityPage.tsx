'use client';

import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { NodeManagement } from '@/components/shell/NodeManagement';
import { isLocal } from '@/lib/kube/cluster-ref';
import { Requests } from './Requests';
import { Resilience } from './Resilience';
import { Savings } from './Savings';

export function CapacityPage(): ReactNode {
  const hasGroups = !isLocal(useCluster());
  return (
    <NodeManagement page="capacity">
      {hasGroups && <Requests />}
      <Resilience />
      {hasGroups && <Savings />}
    </NodeManagement>
  );
}
