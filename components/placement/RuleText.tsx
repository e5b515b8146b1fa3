import Box from '@mui/material/Box';
import type { ReactNode } from 'react';
import { SecondaryText } from '@/components/ui/SecondaryText';
import { Status } from '@/components/ui/Status';
import type { StringMap } from '@/lib/kube/object';
import {
  formatPreference,
  formatSelector,
  formatTerm,
  formatToleration,
} from '@/lib/features/placement/describe';
import { selectorTerm } from '@/lib/features/placement/resolve';
import { hasExpressions, type Rule } from '@/lib/features/placement/rule';
import type { NamespaceRow } from '@/lib/features/placement/view';

/** Two levels can come to 256 terms, and a table's row has no room for them. */
const MOST_LINES = 6;

interface Props extends Partial<Rule> {
  nodeSelector?: StringMap;
  /** What to say when there is nothing. */
  none: string;
}

export function RuleText({
  required = [],
  preferred = [],
  replace,
  skipDaemonSets,
  tolerations = [],
  nodeSelector = {},
  none,
}: Props): ReactNode {
  const selector = selectorTerm(nodeSelector);
  const lines: [lead: string, text: ReactNode][] = [
    ...required.map((term, index): [string, ReactNode] => [
      index > 0 ? 'or' : '',
      hasExpressions(term) ? (
        formatTerm(term)
      ) : (
        <Status key={index} tone="warning">
          {formatTerm(term)}
        </Status>
      ),
    ]),
    ...(selector.length > 0 ? [['nodeSelector', formatSelector(selector)] as [string, string]] : []),
    ...preferred.map((preference): [string, string] => ['prefers', formatPreference(preference)]),
    ...tolerations.map((toleration): [string, string] => ['tolerates', formatToleration(toleration)]),
  ];
  return (
    <Box sx={{ overflowWrap: 'anywhere', py: 0.5 }}>
      {lines.length === 0 && <SecondaryText>{none}</SecondaryText>}
      {lines.slice(0, MOST_LINES).map(([lead, text], index) => (
        <div key={index}>
          <SecondaryText>{lead}</SecondaryText> {text}
        </div>
      ))}
      {lines.length > MOST_LINES && <SecondaryText>and {lines.length - MOST_LINES} more</SecondaryText>}
      {replace && (
        <div>
          <SecondaryText>in place of the namespace&apos;s terms</SecondaryText>
        </div>
      )}
      {skipDaemonSets && (
        <div>
          <SecondaryText>DaemonSets are left out</SecondaryText>
        </div>
      )}
    </Box>
  );
}

export function NamespaceTerms({ rule, unreadable }: NamespaceRow): ReactNode {
  if (unreadable) return <Status tone="error">Its annotation cannot be read</Status>;
  return rule ? <RuleText {...rule} none="No terms" /> : <Status tone="unknown">Not known</Status>;
}
