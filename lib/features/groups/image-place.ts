import type { Path } from '@/lib/base/path';
import type { Variable } from '@/lib/capi/settings/topology';
import { schemaAt } from '@/lib/kube/schema';
import { imagePath } from '@/lib/providers';
import type { GroupForm } from './form-view';

export interface ImagePlace {
  setting: 'template' | 'clusterVariables';
  path: Path;
  /** The provider knows its images by number. */
  isNumber?: boolean;
}

/** Where the image that goes with a version is set: in the template, or in a variable for the whole topology. */
export function imagePlace({ topology, template, values, variables }: GroupForm): ImagePlace | undefined {
  const path = template && imagePath(template.ref, template.schema, values.template);
  if (!topology)
    return (
      path && { setting: 'template', path, isNumber: schemaAt(template.schema, path)?.type === 'integer' }
    );
  const variable = imageVariableOf(variables);
  return variable ? { setting: 'clusterVariables', path: [variable] } : undefined;
}

export function imageVariableOf(variables: Variable[]): string | undefined {
  return variables.find(
    ({ name, schema }) =>
      schema.type === 'string' && /(^|vm|machine|node|os)(image|template)(name|id)?$/i.test(name),
  )?.name;
}
