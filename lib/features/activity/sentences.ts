/** An Event of a change, in sentences. Its message is all that a release has stored, so that is what they are made from. */
import { compact } from 'es-toolkit';
import { byline, LEADS, type ChangeStage } from './change-event';

const VERBS: Record<ChangeStage, (title: string) => string> = {
  Changed: (title) => `applied “${title}”.`,
  ChangeStarted: (title) => `started “${title}”. Its outcome is not recorded.`,
  NotChanged: (title) => `tried “${title}”, and nothing was written.`,
};

const FIELD_NAMES: [path: RegExp, name: string][] = [
  [/\.replicas$/, 'The count'],
  [/\.version$/, 'The version'],
  [/\.infrastructureRef\.name$/, 'The machine template'],
  [/\.configRef\.name$/, 'The bootstrap template'],
  [/\.classRef\.name$/, 'The ClusterClass'],
  [/-min-size$/, "The autoscaler's minimum"],
  [/-max-size$/, "The autoscaler's maximum"],
];

const VALUE = /(?:^|[.,] )((?:spec|metadata)\.\S+): ([^,→]*) → ([^,→]*)(?=,|$)/g;

function describeValue([, field = '', before, after]: RegExpExecArray): string {
  if (field === 'spec.unschedulable') return '';
  const name = FIELD_NAMES.find(([path]) => path.test(field))?.[1] ?? `The field ${field.split('.').at(-1)}`;
  if (before === 'not set') return `${name} was set to ${after}.`;
  return after === 'not set'
    ? `${name} was ${before}, and is no longer set.`
    : `${name} went from ${before} to ${after}.`;
}

/** `names` are those of the objects, which some changes give as their fields. */
export function describeChangeEvent(message: string, stage: string, user: string, names: string[]): string {
  const known = stage in VERBS ? (stage as ChangeStage) : 'Changed';
  const cut = message.indexOf(byline(user));
  if (cut < 0) return message;
  const rest = message.slice(cut + byline(user).length);
  const values = [...rest.matchAll(VALUE)];
  const [, labels = '', reason] =
    /^(?:: (.*?))?(?:\. Reason: (.*))?$/s.exec(rest.slice(0, values[0]?.index)) ?? [];
  const isNews = labels && values.length === 0 && !names.some((name) => labels.includes(name));
  return compact([
    `${user} ${VERBS[known](message.slice(LEADS[known].length, cut))}`,
    ...new Set(values.map(describeValue)),
    isNews && `It concerns “${labels}”.`,
    reason && `The reason was “${reason}”.`,
  ]).join(' ');
}

/** Cluster API's events whose message is no sentence, or hardly one. */
const CLUSTER_API_EVENTS = new Map<string, (name: string) => string>([
  ['SuccessfulSetNodeRef', (name) => `The machine ${name} joined the cluster as a node.`],
  ['MachineMarkedUnhealthy', (name) => `The machine ${name} failed its health check, and will be replaced.`],
  [
    'DetectedUnhealthy',
    (name) => `The node of ${name} is unhealthy. It will be replaced unless it recovers in time.`,
  ],
  ['SuccessfulDrainNode', (name) => `The node of ${name} was drained.`],
  ['NodeVolumesDetached', (name) => `The volumes of ${name} were detached.`],
]);

export function describeClusterApiEvent(message: string, reason: string, name: string): string {
  return CLUSTER_API_EVENTS.get(reason)?.(name) ?? `${message} (${reason})`;
}
