import { checkAutoscaling, checkReplicas } from '@/lib/capi/settings/checks/scaling';
import { defineSetting } from '@/lib/capi/settings/descriptor';
import { rangeField } from '@/lib/capi/settings/form/fields';
import { autoscaling, replicas } from '@/lib/capi/settings/scaling';
import { autoscalingRangeSchema } from '@/lib/capi/settings/value-types';
import { WHOLE_NUMBER } from './common';

/** The range is written first, because it decides who owns the count. */
export const SCALING_SETTINGS = {
  autoscaling: defineSetting({
    ...autoscaling,
    label: 'Scaling method',
    schema: autoscalingRangeSchema.nullable(),
    empty: null,
    inherited: false,
    field: rangeField,
    check: checkAutoscaling,
    show: (range) => (range ? `Automatic, ${range.min ?? '?'}–${range.max ?? '?'} nodes` : 'Manual'),
    shapesNode: true,
    worksWithoutClass: true,
  }),
  replicas: defineSetting({
    ...WHOLE_NUMBER,
    ...replicas,
    label: 'Replicas requested',
    help: 'Give a number of nodes, 0 or more.',
    inherited: false,
    check: checkReplicas,
    worksWithoutClass: true,
  }),
};
