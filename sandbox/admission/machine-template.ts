import { type FieldErrors, forbidden, invalid, type Webhook } from '@/sandbox/admission/rules';
import type { Template } from '@/sandbox/api/types';
import { sameJson, valueAt } from '@/sandbox/kube/json';

const SPEC = 'spec.template.spec';

function* checkVSphere(template: Template): FieldErrors {
  const listAt = (path: string): Record<string, unknown>[] =>
    (valueAt(template, `${SPEC}.${path}`) ?? []) as [];
  if (listAt('network.devices').some(({ ipAddrs }) => Array.isArray(ipAddrs) && ipAddrs.length > 0)) {
    yield forbidden(`${SPEC}.network.devices.ipAddrs`, 'cannot be set in templates');
  }
  for (const [index, device] of listAt('pciDevices').entries()) {
    const ids = [device.deviceId, device.vendorId].filter((id) => id !== undefined).length;
    if (ids !== (device.vGPUProfile ? 0 : 2)) {
      yield invalid(
        `${SPEC}.pciDevices[${index}]`,
        device,
        'needs either vGPUProfile, or deviceId and vendorId',
      );
    }
  }
  const hardware = valueAt(template, `${SPEC}.hardwareVersion`);
  if (hardware && !/^vmx-[1-9]\d?$/.test(String(hardware))) {
    yield invalid(
      `${SPEC}.hardwareVersion`,
      hardware,
      'should be a valid VM hardware version, example vmx-17',
    );
  }
}

export const machineTemplateWebhook: Webhook<Template> = {
  *validate(template, old) {
    const { kind, metadata } = template;
    // Cloud Director's provider has no webhook for its templates.
    if (kind === 'VCDMachineTemplate') return;
    if (old && !sameJson(valueAt(old, SPEC), valueAt(template, SPEC))) {
      yield forbidden(SPEC, `${kind} ${SPEC} field is immutable. Please create a new resource instead.`);
    }
    // Nutanix's own cluster template sets one.
    if (kind !== 'NutanixMachineTemplate' && valueAt(template, `${SPEC}.providerID`))
      yield forbidden(`${SPEC}.providerID`, 'cannot be set in templates');
    if (kind === 'VSphereMachineTemplate') yield* checkVSphere(template);
    if (kind === 'YandexMachineTemplate' && !/^[a-z]([-a-z0-9]{0,55}[a-z0-9])?$/.test(metadata.name)) {
      yield invalid(
        'metadata.name',
        metadata.name,
        'must be at most 57 letters, digits and hyphens, a letter first',
      );
    }
  },
};
