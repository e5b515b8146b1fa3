import type { ReactNode } from 'react';
import { CodeControl, FieldSection, TextControl } from '@/components/ui/fields';
import { FactTable } from '@/components/ui/Section';
import { allocatableAfter, type KubeletShift, type Sized } from '@/lib/capi/kubelet/allocatable';
import { defaultOf, KUBELET_SECTIONS, zeroesThresholds } from '@/lib/capi/kubelet/fields';
import { controlOf } from '@/lib/features/node-config/kubelet-form';
import { formatKnown, RESOURCE_WORDS } from '@/lib/features/node-config/kubelet-describe';
import { Status } from '@/components/ui/Status';

interface Props {
  /** As the form opened, and as it stands. */
  shift: KubeletShift;
  /** A node, and the settings that it has now where those are not the form's. */
  sample?: Sized & { config?: KubeletShift['before'] };
}

function Allocatable({ shift, sample }: Required<Props>): ReactNode {
  const next = allocatableAfter(sample, { ...shift, before: sample.config ?? shift.before });
  const row = (amounts: Sized['capacity']): string[] =>
    Object.keys(RESOURCE_WORDS).map((name) => formatKnown(name, amounts[name]));
  return (
    <FactTable
      label="Allocatable"
      headings={['Allocatable on the smallest node', 'CPU', 'Memory', 'Disk', 'Pods']}
      rows={[
        ['Now', ...row(sample.allocatable)],
        ['With these settings', ...row(next)],
      ]}
    />
  );
}

/** The kubelet's form, on OpenShift and on kubeadm alike. */
export function KubeletFields({ shift, sample }: Props): ReactNode {
  const { before, after, platform } = shift;
  const completed = zeroesThresholds(after) && after.evictionHard !== before.evictionHard;
  return (
    <>
      {sample && <Allocatable shift={shift} sample={sample} />}
      {Object.entries(KUBELET_SECTIONS).map(([title, fields]) => (
        <FieldSection key={title} title={title}>
          {fields.map((field) => (
            <TextControl
              key={field.label}
              name={controlOf(field)}
              label={field.label}
              placeholder={String(defaultOf(field, completed ? {} : after, platform))}
              help={`${field.help} Default ${defaultOf(field, {}, platform)}.`}
            />
          ))}
          {completed && fields[0]?.path[0] === 'evictionHard' && (
            <Status tone="info">
              Empty thresholds are saved with their defaults, because the kubelet would otherwise set them to
              zero.
            </Status>
          )}
        </FieldSection>
      ))}
      <CodeControl
        name={controlOf(undefined)}
        label="Other kubelet settings"
        placeholder="serializeImagePulls: false"
        help="Any other field of a KubeletConfiguration, as YAML."
      />
    </>
  );
}
