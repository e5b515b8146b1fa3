/** The ConfigMaps of the timeline. The console reads them in its own name, and whoever shows them must check the caller. */
import { hash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { attempt } from 'es-toolkit';
import { stringAt } from '@/lib/base/path';
import { encodeStored, readStored, type StoredFormat } from '@/lib/base/stored';
import type { Group } from '@/lib/capi/group';
import { TIMELINE } from '@/lib/features/timeline/record';
import { CONFIG_MAP } from '@/lib/kube/config-map';
import { clusterKey, type ClusterRef } from '@/lib/kube/cluster-ref';
import type { KubeObject, ObjectRef } from '@/lib/kube/object';
import type { Runtime } from '@/server/fleet/session';
import { stateNamespaceOf } from './operations';

export const COVERAGE_NAME = 'nodedeck-timeline.coverage';

const CONTENT = 'timeline.json.gz';
const MOST_UNPACKED_BYTES = 16 * 2 ** 20;

export function timelineName(cluster: ClusterRef, { kind, name }: Pick<Group, 'kind' | 'name'>): string {
  return `nodedeck-timeline.${hash('sha256', `${clusterKey(cluster)}/${kind}/${name}`).slice(0, 16)}`;
}

export const timelineRef = (runtime: Runtime, name: string): ObjectRef => ({
  ...CONFIG_MAP,
  name,
  namespace: stateNamespaceOf(runtime),
});

/** `undefined` when it is missing, damaged or of another format version. */
export function unpack<Content>(
  format: StoredFormat<Content>,
  object: KubeObject | undefined,
): Content | undefined {
  const packed = Buffer.from(stringAt(object, ['binaryData', CONTENT]) ?? '', 'base64');
  const [, text] = attempt(() => gunzipSync(packed, { maxOutputLength: MOST_UNPACKED_BYTES }).toString());
  return readStored(format, { [format.key]: text ?? '' });
}

export function pack<Content extends object>(
  format: StoredFormat<Content>,
  content: Content,
  { name, namespace }: ObjectRef,
): KubeObject {
  return {
    apiVersion: 'v1',
    kind: CONFIG_MAP.kind,
    metadata: { name, namespace, labels: { [TIMELINE.key]: '' } },
    binaryData: { [CONTENT]: gzipSync(encodeStored(format, content)).toString('base64') },
  };
}
