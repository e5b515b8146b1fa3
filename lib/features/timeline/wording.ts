import { formatAge } from '@/lib/kube/duration';
import type { FieldChange } from '@/lib/plan/proposal';
import { isAutoscaler, OWN_MANAGER } from './author';
import type { Author, Reason, Span, TimelineEntry } from './record';

const TOOLS: [manager: RegExp, name: string][] = [
  [/^(kustomize|helm)-controller$/, 'Flux'],
  [/^argocd/, 'Argo CD'],
  [/^kubectl/, 'somebody with kubectl'],
  [/^helm$/, 'somebody with Helm'],
  [new RegExp(`^${OWN_MANAGER}$`), 'somebody in Nodedeck'],
];

export function describeAuthor(author: Author | undefined): string {
  const { user, manager } = author ?? {};
  if (user ?? !manager) return user ?? 'somebody';
  if (isAutoscaler(author)) return 'the autoscaler';
  return TOOLS.find(([pattern]) => pattern.test(manager))?.[1] ?? `the program ${manager}`;
}

function whyAdded({ cause, by, replaces }: Reason): string {
  if (cause === 'health-check') return ` in place of ${replaces}, which failed its health check`;
  if (replaces) return ` in place of ${replaces}`;
  if (cause === 'scaling')
    return by ? `, because ${describeAuthor(by)} raised the count` : ' to reach the requested count';
  return { rollout: ' by the rollout', autoscaler: ' by the autoscaler', person: '', unknown: '' }[cause];
}

function whyRemoved({ cause, by }: Reason): string {
  return {
    rollout: ' by the rollout',
    'health-check': ', because it failed its health check',
    autoscaler: ' by the autoscaler',
    scaling: `, because ${describeAuthor(by)} lowered the count`,
    person: by ? ` by ${describeAuthor(by)}` : ' by somebody outside Nodedeck',
    unknown: ', because the group had too many machines',
  }[cause];
}

const describeField = ({ label, before, after }: FieldChange): string =>
  `${label} went from ${before} to ${after}.`;

export function describeEntry(entry: TimelineEntry): string {
  switch (entry.kind) {
    case 'machine-added':
      return `The machine ${entry.node} was added${whyAdded(entry)}.`;
    case 'machine-removed':
      return `The machine ${entry.node} was removed${whyRemoved(entry)}.`;
    case 'node-not-ready':
      return `The node ${entry.node} turned NotReady.`;
    case 'node-ready':
      return `The node ${entry.node} is Ready again.`;
    case 'stalled':
      return `${entry.wasStalled ? 'The cause of the stall changed.' : 'The group stalled.'} ${entry.summary.replace(/\.?$/, '.')}`;
    case 'stall-ended':
      return 'The group is no longer stalled.';
    case 'first-seen':
      return 'Nodedeck began to record this group.';
    case 'changed':
      return [
        `The group was changed by ${describeAuthor(entry.by)}.`,
        ...entry.fields.map(describeField),
      ].join(' ');
  }
}

export function describeGap({ from, to }: Span): string {
  return `Nothing was recorded for ${formatAge(Date.parse(to) - Date.parse(from))}. What changed in that time may stand at its end, or be missing.`;
}
