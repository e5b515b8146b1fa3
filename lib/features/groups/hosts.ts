/** A Shturval machine is no new VM: it claims a host that exists and is free. */
import { dequal as equal } from 'dequal';
import { isEmptyObject } from 'es-toolkit';
import { listAt, stringMapAt, valueAt } from '@/lib/base/path';
import { desiredOf } from '@/lib/capi/settings/scaling';
import type { Scope } from '@/lib/capi/settings/setting';
import { TEMPLATE_SPEC, templateOf } from '@/lib/capi/settings/template';
import { subjectOfGroup, type GroupChange } from '@/lib/foresight/group-changes';
import { rolloutLimitsOf } from '@/lib/foresight/machines/machines';
import { selectorMatches } from '@/lib/kube/selector';
import { warning, type Finding } from '@/lib/plan/finding';
import type { Host } from '@/lib/providers/hosts';

/** `undefined` for a group whose machines claim no hosts. */
function hostSelectorOf(scope: Scope | undefined): unknown {
  const template = scope && templateOf(scope);
  if (template?.kind !== 'ShturvalMachineTemplate') return undefined;
  return valueAt(template, [...TEMPLATE_SPEC, 'hostSelector']) ?? {};
}

function newMachinesOf({ effect }: GroupChange): number {
  return effect ? effect.added + effect.replaced - (effect.madeAlready ?? 0) : 0;
}

export function claimsHosts(change: GroupChange): boolean {
  return newMachinesOf(change) > 0 && !!hostSelectorOf(change.after);
}

function selectorWarnings(change: GroupChange): Finding[] {
  const selector = hostSelectorOf(change.after);
  const selectsAll =
    isEmptyObject(stringMapAt(selector, ['matchLabels'])) &&
    listAt(selector, ['matchExpressions']).length === 0;
  const matters = claimsHosts(change) || !equal(selector, hostSelectorOf(change.before));
  return selector && selectsAll && matters
    ? [warning('hosts/no-selector', [subjectOfGroup(change)], {})]
    : [];
}

/** Takes the hosts that the group claims out of `unclaimed`, so that two groups never count on the same one. */
function supplyWarnings(change: GroupChange, hosts: Host[], unclaimed: Set<Host>): Finding[] {
  const { after, effect, machines, deleting } = change;
  if (!after || !effect) return [];
  const subjects = [subjectOfGroup(change)];
  const matching = hosts.filter(({ labels }) => selectorMatches(hostSelectorOf(after), labels));
  const free = matching.filter((host) => unclaimed.has(host));
  const going = new Set(effect.going.map(({ uid }) => uid));
  const released = [...machines, ...deleting].filter(
    ({ uid, infrastructure }) =>
      going.has(uid) && matching.some(({ claimedBy }) => claimedBy && claimedBy === infrastructure?.name),
  ).length;
  const hostless = machines.filter(
    ({ uid, infrastructure, providerID }) =>
      !going.has(uid) && !providerID && !hosts.some(({ claimedBy }) => claimedBy === infrastructure?.name),
  ).length;
  const needed = newMachinesOf(change) + hostless - released;
  for (const host of free.slice(0, Math.max(needed, 0))) unclaimed.delete(host);

  if (needed > free.length) return [warning('hosts/too-few', subjects, { needed, free: free.length })];
  const addsFirst =
    effect.rolls &&
    effect.removed === 0 &&
    rolloutLimitsOf(after, desiredOf(after.group) ?? 0).unavailable === 0;
  return addsFirst && free.length === 0 ? [warning('hosts/none-for-surge', subjects, {})] : [];
}

/** `hosts` is `undefined` where they cannot be listed. */
export function hostWarnings(changes: GroupChange[], hosts: Host[] | undefined): Finding[] {
  const unclaimed = new Set(hosts?.filter(({ free }) => free));
  const supply = changes
    .filter(claimsHosts)
    .flatMap((change) =>
      hosts
        ? supplyWarnings(change, hosts, unclaimed)
        : warning('hosts/unknown', [subjectOfGroup(change)], {}),
    );
  return [...changes.flatMap(selectorWarnings), ...supply];
}
