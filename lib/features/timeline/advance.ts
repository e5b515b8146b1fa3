/** What has happened to a group between two looks at it, and why. */
import { dequal as equal } from 'dequal';
import { pick, sortBy } from 'es-toolkit';
import {
  SETTING_NAMES,
  EMPTY_SETTINGS,
  groupSettingsSchema,
  type GroupSettings,
} from '@/lib/capi/settings/values';
import { describeSettings } from '@/lib/features/groups/describe';
import { referenceChanges } from '@/lib/features/history/describe';
import type { Machine } from '@/lib/capi/machine';
import type { FieldChange } from '@/lib/plan/proposal';
import { isAutoscaler } from './author';
import type { Author, Observation, Reason, Timeline, TimelineEntry } from './record';

const MOST_FIELDS = 20;
const LONGEST_VALUE = 200;

/** What the two looks do not tell by themselves. */
export interface Circumstances {
  now: string;
  machines: Machine[];
  /** Who has changed the group's settings. */
  author?: Author;
  /** By a Machine's name, who has deleted it in Nodedeck. */
  deletedBy: ReadonlyMap<string, string>;
}

export function changedFields(last: Observation, next: Observation): FieldChange[] {
  const names = SETTING_NAMES.filter((name) =>
    [last, next].every(({ settings }) => groupSettingsSchema.shape[name].safeParse(settings[name]).success),
  );
  const settingsIn = ({ settings }: Observation): GroupSettings =>
    ({ ...EMPTY_SETTINGS, ...pick(settings, names) }) as GroupSettings;
  const [before, after] = [settingsIn(last), settingsIn(next)];
  const [from, to] = [last.revision.blueprint, next.revision.blueprint];
  const settings = describeSettings(before, after, to.infrastructure);
  // An autoscaled group's count is no setting.
  const isUntold = last.desired !== next.desired && before.replicas === after.replicas;
  const count = isUntold
    ? [{ label: 'Replicas requested', before: `${last.desired}`, after: `${next.desired}` }]
    : [];
  return [...count, ...settings, ...referenceChanges('worker', from, to)]
    .slice(0, MOST_FIELDS)
    .map((field) => ({
      label: field.label,
      before: field.before.slice(0, LONGEST_VALUE),
      after: field.after.slice(0, LONGEST_VALUE),
    }));
}

/** The names of the Machines whose deletion has begun. */
export function departed(last: Observation, next: Observation): string[] {
  return Object.keys({ ...last.machines, ...next.machines }).filter(
    (name) =>
      last.machines[name]?.state !== 'leaving' && (next.machines[name]?.state ?? 'leaving') === 'leaving',
  );
}

const standing = ({ machines }: Observation): number =>
  Object.values(machines).filter(({ state }) => state !== 'leaving').length;

export function firstTimeline(cluster: string, group: string, last: Observation, at: string): Timeline {
  const { ready, desired, stall } = last;
  const entries: TimelineEntry[] = [
    { kind: 'first-seen', at },
    ...(stall ? [{ kind: 'stalled' as const, at, ...stall }] : []),
  ];
  const awaited = Array.from({ length: Math.max(desired - standing(last), 0) }, (): Reason => ({
    cause: 'scaling',
  }));
  return { cluster, group, entries, samples: [{ at, ready, desired }], last, awaited };
}

function* readinessEntries(last: Observation, next: Observation, at: string): Generator<TimelineEntry> {
  for (const [name, { node = name, state }] of Object.entries(next.machines)) {
    const before = last.machines[name]?.state;
    if (before === 'ready' && state === 'down') yield { kind: 'node-not-ready', at, node };
    if (before === 'down' && state === 'ready') yield { kind: 'node-ready', at, node };
  }
  if (next.stall && next.stall.cause !== last.stall?.cause)
    yield { kind: 'stalled', at, ...next.stall, ...(last.stall && { wasStalled: true as const }) };
  if (last.stall && !next.stall) yield { kind: 'stall-ended', at };
}

export function advance(
  timeline: Timeline,
  next: Observation,
  { now, machines, author, deletedBy }: Circumstances,
): Timeline {
  const { last } = timeline;
  const byName = new Map(machines.map((machine) => [machine.name, machine]));
  const timeOf = (moment: string | undefined): string => new Date(moment ?? now).toISOString();
  const scaling: Reason = isAutoscaler(author) ? { cause: 'autoscaler' } : { cause: 'scaling', by: author };
  const shrunk = next.desired < last.desired ? scaling : timeline.shrunk;
  const awaited = [
    ...timeline.awaited,
    ...Array.from({ length: Math.max(next.desired - last.desired, 0) }, () => scaling),
  ];
  const entries: TimelineEntry[] = [];

  const arrived = Object.keys(next.machines).filter((name) => !last.machines[name]);
  const [firstArrival] = arrived.flatMap((name) => byName.get(name)?.createdAt ?? []).sort();
  // A quick rollout can be over before any machine was seen to be outdated.
  const isRevised = !equal(last.revision.blueprint, next.revision.blueprint);
  const isSuperseded = (machineSet: string | undefined): boolean =>
    isRevised || arrived.some((name) => next.machines[name]?.machineSet !== machineSet);

  let surplus = standing(last) - next.desired;
  for (const name of departed(last, next)) {
    const {
      node = name,
      machineSet,
      removalCause = isSuperseded(machineSet) ? 'rollout' : undefined,
    } = next.machines[name] ?? last.machines[name] ?? {};
    const user = deletedBy.get(name);
    const isSurplus = surplus-- > 0;
    const byItself: Reason | undefined = removalCause
      ? { cause: removalCause }
      : isSurplus
        ? (shrunk ?? { cause: 'unknown' })
        : undefined;
    const reason: Reason = user ? { cause: 'person', by: { user } } : (byItself ?? { cause: 'person' });
    entries.push({
      kind: 'machine-removed',
      at: timeOf(byName.get(name)?.deletedAt ?? firstArrival),
      node,
      ...reason,
    });
    if (reason.cause === 'rollout') awaited.push(reason);
    else if (!isSurplus) awaited.push({ ...reason, replaces: node });
  }
  const isRolling =
    isRevised ||
    [last, next].some((look) =>
      Object.values(look.machines).some(({ removalCause }) => removalCause === 'rollout'),
    );
  for (const name of arrived) {
    const node = next.machines[name]?.node ?? name;
    const reason = awaited.shift() ?? { cause: isRolling ? 'rollout' : 'unknown' };
    entries.push({ kind: 'machine-added', at: timeOf(byName.get(name)?.createdAt), node, ...reason });
  }

  const fields = changedFields(last, next);
  // A change is noticed a moment after the machines that it has caused.
  const [{ at: changedAt = now } = {}] = sortBy(entries, ['at']).filter(
    ({ at }) => Date.parse(now) - Date.parse(at) < 10_000,
  );
  const changed: TimelineEntry[] =
    fields.length > 0 ? [{ kind: 'changed', at: changedAt, by: author, fields }] : [];
  const { ready, desired } = next;
  return {
    ...timeline,
    entries: sortBy(
      [...timeline.entries, ...changed, ...entries, ...readinessEntries(last, next, now)],
      ['at'],
    ),
    samples:
      ready === last.ready && desired === last.desired
        ? timeline.samples
        : [...timeline.samples, { at: now, ready, desired }],
    last: next,
    awaited: awaited.slice(0, Math.max(desired - standing(next), 0)),
    shrunk,
  };
}
