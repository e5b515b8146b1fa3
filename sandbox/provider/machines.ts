import { type Hold, SIMULATE } from '@/sandbox/annotations';
import { CONTROL_PLANE } from '@/sandbox/api/names';
import { type Infrastructure, isProvisioned, type KubeadmConfig, type Machine } from '@/sandbox/api/types';
import { workloadOf, type Simulation } from '@/sandbox/api/simulation';
import { type Condition, condition, mergeConditions } from '@/sandbox/kube/conditions';
import { valueAt } from '@/sandbox/kube/json';
import { annotationOf, controllerOf, isDeleting, labelOf } from '@/sandbox/kube/object';
import type { Store } from '@/sandbox/kube/store';
import { addressOf, registerNode } from '@/sandbox/kubelet/register';
import { provisionedStatus } from '@/sandbox/provider/contract';
import { hardwareOf } from '@/sandbox/provider/hardware';
import { claimHost, releaseHost } from '@/sandbox/provider/hosts';
import { joinSettings } from '@/sandbox/provider/kubeadm-join';

export const ZONES = ['zone-a', 'zone-b', 'zone-c'] as const;

const FINALIZER = 'infrastructure.cluster.x-k8s.io/machine';

const hasBrokenImage = (vm: Infrastructure): boolean =>
  /\bbroken\b/.test(String(valueAt(vm, 'spec.template')));

/** Brings the infrastructure machines of any provider up and down. */
export class VirtualMachines {
  private readonly serials = new Map<string | undefined, number>();
  private lastSerial = 0;
  private readonly store: Store;

  constructor(private readonly simulation: Simulation) {
    this.store = simulation.store;
  }

  async reconcile(vm: Infrastructure): Promise<void> {
    const machine = this.store.resolve<Machine>(vm, controllerOf(vm));
    const asked = (key: string): string | undefined =>
      (machine && annotationOf(machine, key)) ?? annotationOf(vm, key);
    const hold = asked(SIMULATE.hold) as Hold | undefined;
    if (isDeleting(vm)) return hold === 'deletion' ? undefined : this.destroy(vm);

    const workload = machine && workloadOf(this.simulation, machine);
    if (!machine?.spec.bootstrap.dataSecretName || !workload || isDeleting(machine)) return;
    if (isProvisioned(vm))
      return hold === 'joining' || hasBrokenImage(vm) ? undefined : this.join(vm, machine, workload);

    const error = asked(SIMULATE.provisionError);
    if (error) return this.report(vm, condition('Ready', false, 'ProvisioningFailed', error));
    if (hold === 'provisioning') {
      return this.report(
        vm,
        condition('Ready', false, 'Provisioning', 'Waiting for the machine to power on'),
      );
    }
    await this.provision(vm);
  }

  private async provision(unclaimed: Infrastructure): Promise<void> {
    const guarded = await this.store.update(unclaimed, ({ metadata }) => {
      metadata.finalizers = [...new Set(metadata.finalizers).add(FINALIZER)];
    });
    if (!(await claimHost(this.store, guarded))) {
      return this.report(
        guarded,
        condition('Ready', false, 'NoFreeHost', 'No free host matches hostSelector'),
      );
    }
    const provider = guarded.kind.replace(/Machine$/, '').toLowerCase();
    const vm = await this.store.update(guarded, (draft) => {
      draft.spec = { ...draft.spec, providerID: `${provider}://${draft.metadata.uid}` };
    });
    await this.report(vm, condition('Ready', true, 'Ready', 'The machine is running'), {
      ...provisionedStatus(this.store, vm),
      addresses: [{ type: 'InternalIP', address: addressOf(this.serialOf(vm)) }],
    });
  }

  /** A Node that is deleted after it has joined stays away, as it does until its kubelet restarts. */
  private async join(vm: Infrastructure, machine: Machine, workload: Store): Promise<void> {
    const { name } = machine.metadata;
    if (machine.status?.nodeRef || workload.get('Node', undefined, name)) return;
    const controlPlane = labelOf(machine, CONTROL_PLANE) !== undefined;
    const config = this.store.resolve<KubeadmConfig>(machine, machine.spec.bootstrap.configRef);
    const settings = joinSettings(config?.spec, controlPlane);
    if (!settings) return;
    await registerNode(workload, {
      ...settings,
      name,
      controlPlane,
      serial: this.serialOf(vm),
      version: machine.spec.version ?? '',
      providerID: vm.spec?.providerID,
      hardware: hardwareOf(vm.spec),
      labels: { 'topology.kubernetes.io/zone': machine.spec.failureDomain ?? ZONES[0], ...settings.labels },
    });
  }

  private async destroy(vm: Infrastructure): Promise<void> {
    await releaseHost(this.store, vm);
    await this.store.removeFinalizer(vm, FINALIZER);
    this.serials.delete(vm.metadata.uid);
  }

  private async report(vm: Infrastructure, ready: Condition, more?: Infrastructure['status']): Promise<void> {
    await this.store.updateStatus(vm, {
      ...more,
      conditions: mergeConditions(vm.status?.conditions, [ready]),
    });
  }

  private serialOf({ metadata }: Infrastructure): number {
    const serial = this.serials.get(metadata.uid) ?? ++this.lastSerial;
    this.serials.set(metadata.uid, serial);
    return serial;
  }
}
