import Typography from '@mui/material/Typography';
import { sumBy } from 'es-toolkit';
import type { ReactNode } from 'react';
import { Status } from '@/components/ui/Status';
import type { StringMap } from '@/lib/kube/object';
import { nodesFor } from '@/lib/features/placement/trouble';
import type { NodeClass } from '@/lib/features/placement/view';
import type { NodeTerm } from '@/lib/kube/node-terms';
import { useNodes } from './node-labels';

const total = (classes: NodeClass[]): number => sumBy(classes, ({ count }) => count);

/** How many of the real nodes satisfy one of the terms. */
export function MatchCount({
  required,
  nodeSelector = {},
}: {
  required: NodeTerm[];
  nodeSelector?: StringMap;
}): ReactNode {
  const { classes, trouble } = useNodes();
  const matching =
    classes && total(nodesFor({ affinity: { required, preferred: [] }, nodeSelector }, classes));
  return (
    <Typography component="span" variant="body2" aria-live="polite" sx={{ whiteSpace: 'nowrap' }}>
      {classes ? (
        <Status tone={matching === 0 ? 'warning' : 'good'}>
          {matching} of {total(classes)} nodes match
        </Status>
      ) : (
        <Status tone="unknown">{trouble ? 'Nodes are not known' : 'Counting nodes…'}</Status>
      )}
    </Typography>
  );
}
