import { hasData, worstState, type DataState } from '@/lib/kube/data-state';
import type { KubeObject } from '@/lib/kube/object';
import type { Session } from '@/server/fleet/session';
import { machineTemplateKinds } from './template-kinds';
import { wholeObjects } from './watches';

/** The templates in a namespace: by default the machine templates of every installed provider. */
export async function readTemplates(
  session: Session,
  namespace: string,
  kindsOf = machineTemplateKinds,
): Promise<{ templates?: KubeObject[]; state: DataState }> {
  const { store } = session.fleet.management;
  const collections = await Promise.all(
    (await kindsOf(session)).map((kind) => store.read(session.caller, wholeObjects(kind))),
  );
  const state = worstState(...collections.map((collection) => collection.state));
  if (collections.length > 0 && !collections.some((collection) => hasData(collection.state)))
    return { state };
  return {
    templates: collections
      .flatMap((collection) => collection.all())
      .filter(({ metadata }) => metadata.namespace === namespace),
    state: state.status === 'forbidden' ? { ...state, status: 'partial' } : state,
  };
}
