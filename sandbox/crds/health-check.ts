import { type ApiVersion, type Crd, defineCrd, GROUPS } from '@/sandbox/crds/define';
import * as p from '@/sandbox/crds/parts';
import * as s from '@/sandbox/crds/schema';
import type { Properties, Schema } from '@/sandbox/crds/schema';

const RESERVED = "['Ready','Available','HealthCheckSucceeded','OwnerRemediated','ExternallyRemediated']";

function conditions(version: ApiVersion, description: string, overrides?: Properties): Schema {
  const fields = {
    type: s.text('The type of the condition.', { minLength: 1 }),
    status: s.text('The status that is unhealthy.', { minLength: 1 }),
    ...p.duration(version, 'timeout', 'How long it must last.'),
    ...overrides,
  };
  return s.list(description, s.object('A condition.', fields, Object.keys(fields)), { maxItems: 100 });
}

/** Shared by a MachineHealthCheck and its descriptions in a topology and a ClusterClass. */
export function healthCheckFields(version: ApiVersion, moreRemediation?: Properties): Properties {
  const startup = p.duration(version, 'nodeStartupTimeout', 'How long a machine may lack a node. 0 is off.');
  const nodeConditions = conditions(version, 'Node conditions that make a machine unhealthy.');
  const limit = s.intOrString('Repair stops while more machines than this are unhealthy.');
  const range = s.text('Repair runs only while the number of unhealthy machines is in this range.', {
    pattern: '^\\[[0-9]+-[0-9]+\\]$',
  });
  const template = p.versionedReference(version, 'A template for repair by another controller.');
  if (version === 'v1beta1') {
    return {
      ...startup,
      unhealthyConditions: nodeConditions,
      maxUnhealthy: limit,
      unhealthyRange: range,
      remediationTemplate: template,
    };
  }
  return {
    checks: s.object('What makes a machine unhealthy.', {
      ...startup,
      unhealthyNodeConditions: nodeConditions,
      unhealthyMachineConditions: conditions(version, 'Machine conditions that make it unhealthy.', {
        type: s.text('The type of the condition.', {
          maxLength: 316,
          'x-kubernetes-validations': [
            { rule: `!(self in ${RESERVED})`, message: `type must not be one of ${RESERVED}` },
          ],
        }),
        status: s.choice('The status that is unhealthy.', ['True', 'False', 'Unknown']),
      }),
    }),
    remediation: s.object('When and how unhealthy machines are repaired.', {
      triggerIf: s.object('When repair is allowed.', {
        unhealthyLessThanOrEqualTo: limit,
        unhealthyInRange: range,
      }),
      templateRef: template,
      ...moreRemediation,
    }),
  };
}

export function healthCheckCrd(version: ApiVersion): Crd {
  return defineCrd({
    group: GROUPS.core,
    version,
    kind: 'MachineHealthCheck',
    shortName: 'mhc',
    columns: { Expected: '.status.expectedMachines', Healthy: '.status.currentHealthy' },
    spec: s.object(
      'Finds unhealthy machines and has them replaced.',
      { clusterName: p.clusterName, selector: p.selector, ...healthCheckFields(version) },
      ['clusterName', 'selector'],
    ),
  });
}
