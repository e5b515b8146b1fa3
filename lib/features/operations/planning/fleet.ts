/** Plans an upgrade or a new image, for one cluster or many. */
import { sortBy, uniq } from 'es-toolkit';
import { compareBuild } from 'semver';
import { listAt } from '@/lib/base/path';
import { infrastructureRefOf, standingMachines, type Group } from '@/lib/capi/group';
import { desiredOf } from '@/lib/capi/settings/scaling';
import { clusterClassOf, version as versionSetting } from '@/lib/capi/settings/topology';
import { objectVersionOf } from '@/lib/capi/upgrade-holds';
import { groupSubject } from '@/lib/features/groups/findings';
import { proposedImage, ruleFor, settableImageOf, type ImageChoice } from '@/lib/features/operations/images';
import type { FleetRequest } from '@/lib/features/operations/schemas';
import { clusterKey } from '@/lib/kube/cluster-ref';
import { parseLooseVersion, parseVersion } from '@/lib/kube/version';
import { blocker, inContext, note, warning, type Finding } from '@/lib/plan/finding';
import { subjectFor } from '@/lib/plan/subject';
import { versionOfImage, type ImageOption } from '@/lib/providers/images';
import {
  inWaves,
  ownerFinding,
  stepFor,
  type ClusterFacts,
  type OperationPlan,
  type PlannedStep,
} from './plan';
import { roundsOf } from './rounds';

/** By the kind of machine template. */
export type KnownImages = Map<string, ImageOption[]>;

type Upgrade = Extract<FleetRequest, { type: 'upgrade' }>;
type Notes = Pick<OperationPlan, 'findings' | 'images'>;

/** More than this is a slip of the hand, and no version of Kubernetes. */
const MOST_MINORS = 10;

function inOrder(groups: Group[], order: string[] = []): Group[] {
  const rank = ({ name, role }: Group): number => {
    if (role === 'control-plane') return -1;
    return order.includes(name) ? order.indexOf(name) : order.length;
  };
  return sortBy(
    groups.filter(({ object }) => !object?.metadata.deletionTimestamp),
    [rank],
  );
}

function machineCount({ machines = [] }: ClusterFacts, group: Group): number {
  return standingMachines(group, machines).length || (group.role === 'pool' ? (desiredOf(group) ?? 0) : 0);
}

function isBefore(version: string | null | undefined, target: string): boolean {
  const [own, other] = [parseLooseVersion(version), parseVersion(target)];
  return !!own && !!other && compareBuild(own, other) < 0;
}

function roundsFor(facts: ClusterFacts, request: Upgrade, known: KnownImages, { findings }: Notes): string[] {
  const { ref, groups, objects } = facts;
  const say = (finding: Finding): void => void findings.push(inContext([clusterKey(ref)], finding));
  const versionOf = (group: Group): string | null =>
    objectVersionOf(group) ?? versionSetting.read({ group, objects });
  const plane = groups.find(({ role }) => role === 'control-plane');
  const from = plane && versionSetting.read({ group: plane, objects });
  const [start, end] = [parseLooseVersion(from), parseVersion(request.to)];
  if (!plane || !from || !start || !end) return [request.to];
  if (end.compare(start) < 0) {
    say(note('left-out/newer', [], { version: from }));
    return [];
  }
  if (end.major !== start.major || end.minor - start.minor > MOST_MINORS) {
    say(blocker('invalid/too-far', [], { from, to: request.to }, { field: 'to' }));
    return [];
  }
  const others = groups.filter((group) => group !== plane);
  const behind = others.filter((group) => isBefore(versionOf(group), from));
  if (behind.length > 0)
    say(
      note('skew', behind.map(groupSubject), {
        controlPlane: from,
        versions: uniq(behind.flatMap((group) => versionOf(group) ?? [])),
      }),
    );
  const candidates = [
    request.via ?? [],
    listAt(clusterClassOf({ group: plane, objects }), ['spec', 'kubernetesVersions']).map(String),
    (known.get(infrastructureRefOf(plane)?.kind ?? '') ?? []).flatMap((image) => versionOfImage(image) ?? []),
  ];
  const workers = others.flatMap((group) => parseLooseVersion(versionOf(group)) ?? []);
  return roundsOf({ from, to: request.to, workers, candidates }, start, end);
}

function upgradeSteps(
  facts: ClusterFacts,
  request: Upgrade,
  known: KnownImages,
  notes: Notes,
): PlannedStep[] {
  const { ref: cluster, objects, machines = [] } = facts;
  const rounds = roundsFor(facts, request, known, notes);
  const lanes = inOrder(facts.groups, request.order).map((group) => {
    const scope = { group, objects };
    const from = settableImageOf(scope);
    const options = known.get(infrastructureRefOf(group)?.kind ?? '') ?? [];
    const own = objectVersionOf(group) ?? versionSetting.read(scope);
    const steps = rounds.map((version) => {
      const isLast = version === request.to;
      const rule = from
        ? ruleFor(request.images ?? [], { group: group.name, from, version, isLast })
        : undefined;
      const rises = isBefore(own, version);
      const isOnItsWay =
        own === version && standingMachines(group, machines).some((each) => isBefore(each.version, version));
      if (!rises && !isOnItsWay && !(isLast && rule && rule.to !== from)) return undefined;
      const proposal = from && rises ? proposedImage(from, version, options) : undefined;
      const image: ImageChoice | undefined = rule ? { to: rule.to, source: 'chosen' } : proposal;
      const change = {
        type: 'upgrade-group',
        group: { name: group.name, kind: group.kind },
        version,
        image: image?.to,
      } as const;
      return {
        step: stepFor(facts, group, change, machineCount(facts, group)),
        image: from && image ? { cluster, group: group.name, from, version, ...image } : undefined,
      };
    });
    const owned = steps.some(Boolean) && ownerFinding(facts, group, request);
    if (owned) notes.findings.push(owned);
    return owned ? [] : steps;
  });
  const planned = rounds.flatMap((_, round) => lanes.flatMap((steps) => steps[round] ?? []));
  notes.images.push(...planned.flatMap(({ image }) => image ?? []));
  return planned.map(({ step }) => step);
}

function imageSteps(facts: ClusterFacts, request: FleetRequest, notes: Notes): PlannedStep[] {
  return inOrder(facts.groups, request.order).flatMap((group) => {
    const from = settableImageOf({ group, objects: facts.objects });
    const rule = from && ruleFor(request.images ?? [], { group: group.name, from, isLast: true });
    if (!rule || rule.to === from) return [];
    const owned = ownerFinding(facts, group, request);
    if (owned) notes.findings.push(owned);
    if (owned) return [];
    notes.images.push({ cluster: facts.ref, group: group.name, from, to: rule.to, source: 'chosen' });
    const change = {
      type: 'upgrade-group',
      group: { name: group.name, kind: group.kind },
      image: rule.to,
    } as const;
    return stepFor(facts, group, change, machineCount(facts, group));
  });
}

function imageFindings({ images }: Notes, known: KnownImages): Finding[] {
  const exists = new Set([...known.values()].flat().map(({ value }) => value));
  const unseen = uniq(images.map(({ to }) => to)).filter((image) => !exists.has(image));
  const kept = uniq(images.filter(({ source }) => source === 'kept').map(({ to }) => to));
  return [
    ...(unseen.length > 0 ? [warning('image/unseen', [], { images: unseen })] : []),
    ...(kept.length > 0 ? [warning('image/kept', [], { images: kept })] : []),
  ];
}

/** A name that matches nothing is most likely misspelt, and the operation would then do something else than was meant. */
function unmatchedNames(
  clusters: ClusterFacts[],
  { order = [], images = [], canaries = [] }: FleetRequest,
): Finding[] {
  const scopes = clusters.flatMap(({ groups, objects }) => groups.map((group) => ({ group, objects })));
  const missing = (
    wanted: (string | undefined)[],
    present: (string | undefined)[],
    what: 'group' | 'image' | 'canary',
  ): Finding[] =>
    uniq(wanted).flatMap((name) =>
      name && !present.includes(name) ? blocker('invalid/no-match', [], { what, name }) : [],
    );
  return [
    ...missing(
      [...order, ...images.map(({ group }) => group)],
      scopes.map(({ group }) => group.name),
      'group',
    ),
    ...missing(
      images.map(({ from }) => from),
      scopes.map(settableImageOf),
      'image',
    ),
    ...missing(
      canaries.map(clusterKey),
      clusters.map(({ ref }) => clusterKey(ref)),
      'canary',
    ),
  ];
}

export function planFleet(
  request: FleetRequest,
  clusters: ClusterFacts[],
  known: KnownImages,
): OperationPlan {
  const notes: Notes = { findings: unmatchedNames(clusters, request), images: [] };
  const lanes = clusters.map((facts) =>
    request.type === 'upgrade'
      ? upgradeSteps(facts, request, known, notes)
      : imageSteps(facts, request, notes),
  );
  const idle = clusters
    .filter((_, index) => lanes[index]?.length === 0)
    .map(({ ref }) => subjectFor('Cluster', ref));
  const canaries = (request.canaries ?? []).map(clusterKey);
  const idleCanaries = idle.filter(({ namespace = '', name }) =>
    canaries.includes(clusterKey({ namespace, name })),
  );
  if (idleCanaries.length > 0) notes.findings.push(warning('idle-canaries', idleCanaries, {}));
  if (idle.length > 0) notes.findings.push(note('nothing-to-do', idle, {}));
  return {
    goal: request.type === 'upgrade' ? { type: 'upgrade', version: request.to } : { type: 'replace-image' },
    ...inWaves(lanes, request),
    findings: [...notes.findings, ...imageFindings(notes, known)],
    images: notes.images,
    window: request.window,
  };
}
