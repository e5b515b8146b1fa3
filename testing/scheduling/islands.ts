// Many small clusters in one. An island's pods select only its nodes and its pods, so one pod of each can be scheduled at once.
import { randomLcg } from 'd3-random';
import { range } from 'es-toolkit';
import type { Json, Stored } from '@/testing/admin-client';
import * as make from './objects';
import { DRIVER, HOSTNAME, NO_PROVISIONER, ZONE } from './objects';

const TRACKING_DRIVER = 'lvm.example.com';
const OLD_ZONE = 'failure-domain.beta.kubernetes.io/zone';
const PRIORITIES = [-5, 10, 20, 30];
const TOP_PRIORITY = 1000;

/** Each island leans on one of these, and has a little of the others. */
const THEMES = [
  'spread',
  'affinity',
  'antiAffinity',
  'boundVolume',
  'waitingClaim',
  'zoneLabel',
  'attachLimit',
  'exclusiveClaim',
  'priority',
  'antiAffinity',
  'spread',
] as const;

export const SHARED_OBJECTS = [
  make.namespace('shop', { team: 'a' }),
  make.namespace('data', { team: 'b' }),
  make.namespace('tools'),
  make.trackingDriver(TRACKING_DRIVER),
  make.storageClass('immediate', { volumeBindingMode: 'Immediate' }),
  ...[...PRIORITIES, TOP_PRIORITY].flatMap((value) => [
    make.object('scheduling.k8s.io/v1', 'PriorityClass', { name: `priority.p${value}` }, { value }),
    make.object(
      'scheduling.k8s.io/v1',
      'PriorityClass',
      { name: `patient.p${value}` },
      { value, preemptionPolicy: 'Never' },
    ),
  ]),
];

export class Island {
  /** All that exists before the scheduler starts, in the order in which to create it. */
  readonly objects: Stored[] = [];
  /** One for each round. */
  readonly pods: Stored[];
  private readonly random: () => number;
  private readonly theme: (typeof THEMES)[number];
  private readonly zones: string[];
  readonly nodes: string[];
  private readonly claims: string[] = [];

  constructor(
    private readonly id: number,
    rounds: number,
  ) {
    this.random = randomLcg(Math.imul(id + 1, 0x9e3779b1));
    this.theme = THEMES[id % THEMES.length] ?? 'spread';
    this.zones = ['a', 'b', 'c'].map((zone) => this.own(zone));
    this.nodes = range(this.pick(2, 3, 3, 4)).map((index) => this.own(`node-${index}`));
    for (const name of this.nodes) this.addNode(name);
    this.addStorage();
    this.addResidents();
    this.pods = range(rounds).map((round) => this.pod(this.own(`pod-${round}`)));
  }

  chance(share: number): boolean {
    return this.random() < share;
  }

  pick<T>(...items: T[]): T {
    return items[Math.floor(this.random() * items.length)] as T;
  }

  private maybe<T>(share: number, value: T): T | undefined {
    return this.chance(share) ? value : undefined;
  }

  private has(theme: (typeof THEMES)[number], share = 0.9): boolean {
    return this.chance(theme === this.theme ? share : 0.04);
  }

  private own(name: string): string {
    return `i${this.id}-${name}`;
  }

  private addNode(name: string): void {
    const labels = {
      island: `${this.id}`,
      disk: this.pick('ssd', 'ssd', 'hdd'),
      [ZONE]: this.maybe(0.92, this.pick(...this.zones)),
      // No other island has this key, so its domains are this island's even where node affinity is ignored.
      [this.own('rack')]: this.maybe(0.9, this.pick('r1', 'r2')),
    };
    const unschedulable = this.chance(0.1);
    const keys = [this.maybe(0.15, 'dedicated'), unschedulable && 'node.kubernetes.io/unschedulable'];
    const taints = keys.filter(Boolean).map((key) => ({ key, effect: 'NoSchedule' }));
    const cpu = this.theme === 'priority' ? '2' : '8';
    this.objects.push(make.node(name, JSON.parse(JSON.stringify(labels)), { cpu, taints, unschedulable }));
    const limit = this.has('attachLimit', 1) ? this.pick(1, 1, 2) : undefined;
    this.objects.push(make.csiNode(name, limit, [DRIVER, TRACKING_DRIVER]));
  }

  private addStorage(): void {
    const [local, zonal, tracked] = [this.own('local'), this.own('zonal'), this.own('tracked')];
    this.objects.push(
      make.storageClass(local, { provisioner: NO_PROVISIONER }),
      make.storageClass(zonal, { zones: this.maybe(0.8, [this.pick(...this.zones)]) }),
    );
    if (this.theme !== 'waitingClaim') return;
    const room = { capacity: '4Gi', maximumVolumeSize: this.maybe(0.5, '2Gi') };
    this.objects.push(
      make.storageClass(tracked, { provisioner: TRACKING_DRIVER }),
      make.storageCapacity(tracked, tracked, { [HOSTNAME]: this.pick(...this.nodes) }, room),
      // Their sizes differ, since the scheduler chooses among equal ones by chance.
      ...range(1, 6).map((size) =>
        make.volume(this.own(`free-${size}`), {
          size: `${size}Gi`,
          storageClassName: local,
          on: { [HOSTNAME]: this.pick(...this.nodes) },
          labels: { speed: this.pick('fast', 'slow') },
          volumeMode: this.maybe(0.1, 'Block'),
          csi: undefined,
          local: { path: '/mnt/disk' },
        }),
      ),
    );
  }

  /** Pods that have a node from the start, whatever their rules say. Those with a finalizer are to be terminating. */
  private addResidents(): void {
    for (const index of range(this.theme === 'priority' ? 6 : 3)) {
      const nodeName = this.pick(...this.nodes);
      // Preemption miscounts the spread of a terminating victim, so these are never victims.
      const terminating = this.maybe(0.2, {
        metadata: { finalizers: ['example.com/keep'] },
        priorityClassName: `priority.p${TOP_PRIORITY}`,
        terminationGracePeriodSeconds: 30,
      });
      this.objects.push(
        make.pod(this.own(`resident-${index}`), { ...this.basics(), nodeName, ...terminating }),
      );
    }
    if (this.theme !== 'priority') return;
    const spec = { minAvailable: 1, selector: { matchLabels: { app: this.app() } } };
    this.objects.push(
      make.object(
        'policy/v1',
        'PodDisruptionBudget',
        { name: this.own('budget'), namespace: 'shop' },
        { spec },
      ),
    );
  }

  private app(): string {
    return this.own(this.chance(this.theme === 'spread' ? 0.9 : 0.65) ? 'web' : 'db');
  }

  private basics(): Json {
    const prefix = this.pick('priority', 'priority', 'priority', 'priority', 'patient');
    const priority = this.has('priority') ? this.pick(...PRIORITIES) : undefined;
    return {
      namespace: this.pick('shop', 'shop', 'shop', 'shop', 'data', 'tools'),
      labels: { app: this.app(), revision: this.maybe(0.8, this.pick('1', '1', '2')) },
      cpu: this.theme === 'priority' ? this.pick('400m', '700m', '1', '1500m') : '100m',
      priorityClassName: priority && `${prefix}.p${priority}`,
      // A victim is then gone at once, with no kubelet to stop it.
      terminationGracePeriodSeconds: 0,
      affinity: { ...(this.has('antiAffinity', 0.5) && make.apart(...this.terms()).affinity) },
    };
  }

  private selector(): Json {
    const app = this.app();
    if (this.chance(0.05)) return this.pick(undefined, {});
    const revision = this.pick({ operator: 'NotIn', values: ['2'] }, { operator: 'Exists' });
    const matchExpressions = [
      { key: 'app', operator: 'In', values: [app, this.app()] },
      { key: 'revision', ...revision },
    ];
    return this.chance(0.75) ? { matchLabels: { app } } : { matchExpressions };
  }

  /** One or two, each with a key of its own. */
  private rules(more: () => Json, labelKeyFields: string[]): Json[] {
    const keys = new Set(range(this.pick(1, 1, 1, 2)).map(() => this.pick(HOSTNAME, ZONE, this.own('rack'))));
    return [...keys].map((topologyKey) => {
      const labelSelector = this.selector();
      const labelKeys =
        labelSelector?.matchLabels && this.maybe(0.25, { [this.pick(...labelKeyFields)]: ['revision'] });
      return { topologyKey, labelSelector, ...labelKeys, ...more() };
    });
  }

  private terms(): Json[] {
    const namespaces = () => ({
      namespaces: this.maybe(0.2, this.pick(['data'], ['shop', 'tools'])),
      namespaceSelector: this.maybe(
        0.3,
        this.pick({}, { matchLabels: { team: 'a' } }, { matchLabels: { team: 'b' } }),
      ),
    });
    return this.rules(namespaces, ['matchLabelKeys', 'mismatchLabelKeys']);
  }

  private constraints(): Json[] {
    const policies = () => ({
      maxSkew: this.pick(1, 1, 1, 1, 2),
      nodeAffinityPolicy: this.pick(undefined, 'Honor', 'Ignore'),
      nodeTaintsPolicy: this.pick(undefined, 'Honor', 'Ignore'),
      ...(this.chance(0.05)
        ? { whenUnsatisfiable: 'ScheduleAnyway' }
        : { minDomains: this.maybe(0.4, this.pick(2, 3, 4)) }),
    });
    return this.rules(policies, ['matchLabelKeys']);
  }

  private waitingSpec(): Json {
    const classes =
      this.theme === 'waitingClaim' ? ['local', 'local', 'zonal', 'tracked'] : ['local', 'zonal'];
    const name = this.pick(...classes);
    return {
      storageClassName: this.own(name),
      size: this.pick('1Gi', '2Gi', '3Gi', '5Gi'),
      selector: name === 'local' ? this.maybe(0.2, { matchLabels: { speed: 'fast' } }) : undefined,
    };
  }

  /** The name of a claim: a new one, or with the chance `reuse` one that an earlier pod has. */
  private claim(reuse: number, objectsOf: (name: string) => Stored[]): string {
    if (this.claims.length > 0 && this.chance(reuse)) return this.pick(...this.claims);
    const name = this.own(`claim-${this.claims.length}`);
    this.claims.push(name);
    this.objects.push(...objectsOf(name));
    return name;
  }

  private claimsOfPod(): string[] {
    const zones = () => range(this.pick(1, 1, 2)).map(() => this.pick(...this.zones));
    const tied = () => this.pick<Json>({ [HOSTNAME]: this.pick(...this.nodes) }, { [ZONE]: zones() });
    const waiting = (name: string) => [make.claim(name, this.waitingSpec())];
    const unusable = (name: string) =>
      this.pick([], make.bound(name).slice(0, 1), [make.claim(name, { storageClassName: 'immediate' })]);
    const claims = [
      this.has('boundVolume') && this.claim(0.2, (name) => make.bound(name, { on: tied() })),
      this.has('boundVolume', 0.1) && this.chance(0.5) && this.claim(0, unusable),
      this.has('waitingClaim', 0.8) && this.claim(0.15, waiting),
      this.has('waitingClaim', 0.1) && this.claim(0, waiting),
      this.has('zoneLabel') &&
        this.claim(0.2, (name) =>
          make.bound(name, { labels: { [this.pick(ZONE, OLD_ZONE)]: zones().join('__') } }),
        ),
      this.has('attachLimit') && this.claim(0.2, make.bound),
      this.has('attachLimit', 0.3) && this.claim(0, make.bound),
      this.has('exclusiveClaim') &&
        this.claim(0.5, (name) => make.bound(name, { accessModes: ['ReadWriteOncePod'] })),
    ];
    return [...new Set(claims.filter((name) => name !== false))];
  }

  private pod(name: string): Stored {
    const basics = this.basics();
    const claims = this.claimsOfPod();
    return make.pod(name, {
      ...basics,
      ...(claims.length > 0
        ? { namespace: 'shop', claims }
        : this.has('waitingClaim') && make.ephemeral(this.waitingSpec())),
      ...(this.has('spread', 1) && make.spread(...this.constraints())),
      affinity: { ...basics.affinity, ...(this.has('affinity') && make.near(...this.terms()).affinity) },
      nodeSelector: { island: `${this.id}`, disk: this.maybe(0.25, this.pick('ssd', 'hdd')) },
      tolerations: this.maybe(0.4, [
        { key: this.pick('dedicated', 'dedicated', undefined), operator: 'Exists' },
      ]),
    });
  }
}
