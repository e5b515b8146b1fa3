import type { Infrastructure } from '@/sandbox/api/types';
import { CRD, storedVersionOf } from '@/sandbox/api/simulation';
import type { Crd } from '@/sandbox/crds/define';
import type { Store } from '@/sandbox/kube/store';

/** Whether a provider's kind has the v1beta2 contract. Its own version tells only when its status is open. */
export function hasNewerContract(store: Store, { kind }: Infrastructure): boolean {
  const crd = store.list<Crd>(CRD).find(({ spec }) => spec.names.kind === kind);
  const version = crd && storedVersionOf(crd);
  const fields = version?.schema?.openAPIV3Schema.properties?.status?.properties;
  return fields ? 'initialization' in fields : version?.name === 'v1beta2';
}

export const provisionedStatus = (store: Store, object: Infrastructure): Infrastructure['status'] =>
  hasNewerContract(store, object) ? { initialization: { provisioned: true } } : { ready: true };
