/** The part of a plan that a repository can hold. */
import { omitBy } from 'es-toolkit';
import { withValue } from '@/lib/base/path';
import { formatYaml } from '@/lib/base/yaml';
import { ANNOTATION } from '@/lib/capi/api';
import { isOwnerMark } from '@/lib/kube/gitops';
import { controllerOf, type KubeObject, type StringMap } from '@/lib/kube/object';
import { describeWrite } from './wording';
import { targetOf, type Write } from './write';

/** Controllers and kubelets create these. */
const RUNTIME_KINDS = ['Node', 'Pod', 'Machine'];
const WRITTEN_BY_CONTROLLERS =
  /\/revision(-history)?$|^cluster\.x-k8s\.io\/conversion-data$|^kubernetes\.io\/metadata\.name$/;

/** Whether it takes an action on the cluster, or a moment that must be waited for. */
export function isImperative(write: Write): boolean {
  const target = targetOf(write);
  const isGenerated = target.kind === 'MachineSet' && !!controllerOf(target);
  return RUNTIME_KINDS.includes(target.kind) || isGenerated || !!write.awaits?.length;
}

/** The object as somebody would write it into a repository. */
export function toDocument({ apiVersion, kind, metadata, status, ...rest }: KubeObject): KubeObject {
  const own = (map: StringMap = {}): StringMap | undefined => {
    const kept = omitBy(map, (_, key) => isOwnerMark(key) || WRITTEN_BY_CONTROLLERS.test(key)) as StringMap;
    return Object.keys(kept).length > 0 ? kept : undefined;
  };
  const [labels, annotations] = [own(metadata.labels), own(metadata.annotations)];
  const { name, namespace } = metadata;
  const document = {
    apiVersion,
    kind,
    metadata: {
      name,
      ...(namespace && { namespace }),
      ...(labels && { labels }),
      ...(annotations && { annotations }),
    },
    ...rest,
  };
  // A count in Git would undo the autoscaler's at every sync.
  return annotations?.[ANNOTATION.autoscalerMax]
    ? withValue(document, ['spec', 'replicas'], undefined)
    : document;
}

export interface GitFiles {
  /** Complete documents. Those to delete are named in comments. */
  text: string;
  /** Whether the change also takes a step that no document can hold. */
  isPartial: boolean;
}

/** Nothing if a repository holds none of the objects. */
export function gitFilesOf(writes: Write[]): GitFiles | undefined {
  const declared = writes.filter((write) => !isImperative({ ...write, awaits: undefined }));
  if (declared.length === 0) return undefined;
  const removals = declared
    .filter(({ after }) => !after)
    .map((write) => `# In the repository, ${describeWrite(write)}.\n`);
  const documents = declared.flatMap(({ after }) => (after ? formatYaml(toDocument(after)) : []));
  return { text: removals.join('') + documents.join('---\n'), isPartial: writes.some(isImperative) };
}
