import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Typography from '@mui/material/Typography';
import type { ReactNode } from 'react';
import { describeNoNodeCause, describePairings } from '@/lib/features/placement/wording';
import type { StringMap } from '@/lib/kube/object';
import { tooManyPairings, resolve } from '@/lib/features/placement/resolve';
import type { Rule } from '@/lib/features/placement/rule';
import { whyNoNode } from '@/lib/features/placement/trouble';
import { MatchCount } from './MatchCount';
import { useNodes } from './node-labels';
import { RuleText } from './RuleText';

/** Some workloads, and the terms that they have of their own. */
export interface WorkloadsWithTerms {
  label: string;
  own: Rule;
  nodeSelector: StringMap;
}

function Outcome({
  namespace,
  label,
  own,
  nodeSelector,
}: WorkloadsWithTerms & { namespace: Rule }): ReactNode {
  const tooMany = tooManyPairings(namespace, own);
  const affinity = tooMany ? undefined : resolve(namespace, own);
  const trouble =
    affinity && whyNoNode(namespace, own, { affinity, nodeSelector, tolerations: [] }, undefined);
  return (
    <div>
      <Typography variant="body2" sx={{ fontWeight: 600 }}>
        {label}
      </Typography>
      {affinity && (
        <>
          <RuleText {...affinity} nodeSelector={nodeSelector} none="Any node" />
          <MatchCount required={affinity.required} nodeSelector={nodeSelector} />
        </>
      )}
      {tooMany && (
        <Alert severity="error" sx={{ mt: 0.5 }}>
          {describePairings(tooMany)}
        </Alert>
      )}
      {trouble && (
        <Alert severity="warning" sx={{ mt: 0.5 }}>
          {describeNoNodeCause(trouble)}
        </Alert>
      )}
    </div>
  );
}

interface Props {
  namespace: Rule;
  affected: WorkloadsWithTerms[];
  /** What stands above the outcomes. */
  children?: ReactNode;
}

/** What the pods would get, as the terms stand in the editor. */
export function ResolvedTerms({ namespace, affected, children }: Props): ReactNode {
  const { trouble } = useNodes();
  return (
    <Box
      component="section"
      aria-label="Resolved terms"
      sx={{
        position: 'sticky',
        top: 0,
        display: 'grid',
        gap: 1.5,
        p: 2,
        borderRadius: 1,
        bgcolor: 'background.default',
        typography: 'body2',
      }}
    >
      <Typography variant="h3">Resolved terms</Typography>
      {trouble && <Alert severity="warning">{trouble}</Alert>}
      {children}
      {affected.map((workloads, index) => (
        <Outcome key={index} namespace={namespace} {...workloads} />
      ))}
    </Box>
  );
}
