import { listAt, stringAt, type Fields } from '@/lib/base/path';
import { OPERATORS, takesValues } from '@/lib/kube/selector';
import type { Provider } from '@/lib/providers/provider';
import { itemPaths, paths, problemIf } from '@/lib/providers/rules';
import type { FieldProblem } from '@/lib/base/reading';

function problems(spec: Fields): FieldProblem[] {
  return itemPaths(spec, ['hostSelector', 'matchExpressions']).flatMap((term) => {
    const operator = stringAt(spec, [...term, 'operator']) ?? '';
    const values = [...term, 'values'];
    const hasValues = listAt(spec, values).length > 0;
    if (!OPERATORS.includes(operator))
      return [{ path: [...term, 'operator'], message: 'Choose In, NotIn, Exists or DoesNotExist.' }];
    return takesValues(operator)
      ? problemIf(!hasValues, values, `${operator} needs a value.`)
      : problemIf(hasValues, values, `${operator} takes no values.`);
  });
}

/** Machines claim hosts that exist. The CRD is not public; the paths follow the vendor's chart. */
export const shturval: Provider = {
  name: 'Shturval',
  kindPrefix: 'Shturval',
  parameters: [
    {
      label: 'Host role',
      role: 'sizeName',
      paths: paths('hostSelector.matchLabels.role'),
      suggestions: ['master', 'worker', 'infra', 'ingress'],
      help: 'Machines claim free hosts with this role label.',
    },
    {
      label: 'Provider instance',
      paths: paths('providerConfigName'),
      help: 'The provider profile that the hosts belong to.',
    },
    {
      label: 'Host selector',
      control: 'hostSelector',
      paths: paths('hostSelector'),
      help: 'A host must meet every condition.',
    },
  ],
  sizedBy: paths('hostSelector', 'providerConfigName'),
  problems,
};
