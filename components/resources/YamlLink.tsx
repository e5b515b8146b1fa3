import type { ReactNode } from 'react';
import { useCluster } from '@/components/data/cluster';
import { PageLink } from '@/components/ui/PageLink';
import type { ObjectRef } from '@/lib/kube/object';
import { pageUrl } from '@/lib/api/urls';
import { objectQuery } from '@/lib/features/resources/address';

/** Opens an object of the management cluster in Custom Resources. Without children it reads "YAML". */
export function YamlLink({ object, children }: { object: ObjectRef; children?: ReactNode }): ReactNode {
  return (
    <PageLink
      href={pageUrl.cluster(useCluster(), 'resources', objectQuery(object))}
      // A name stands in running text, where its colour alone does not show it to be a link.
      underline={children ? 'always' : 'hover'}
      aria-label={children ? undefined : `YAML of ${object.kind} ${object.name}`}
    >
      {children ?? 'YAML'}
    </PageLink>
  );
}
