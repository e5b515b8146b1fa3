/** The APIs that a version of Kubernetes removes, and that an API server has been asked for since it started. */
import { uniq } from 'es-toolkit';
import { joinApiVersion } from '@/lib/kube/object';
import { parseLooseVersion } from '@/lib/kube/version';

const SAMPLE = /^apiserver_requested_deprecated_apis\{(.*)\} [1-9]/gm;

/** `metrics` is the text of the API server's `/metrics`. */
export function removedApisIn(metrics: string, version: string): string[] {
  const target = parseLooseVersion(version);
  const apis = [...metrics.matchAll(SAMPLE)].flatMap(([, labels = '']) => {
    const label = (name: string): string => new RegExp(`(?:^|,)${name}="([^"]*)"`).exec(labels)?.[1] ?? '';
    const removal = parseLooseVersion(label('removed_release'));
    if (!target || !removal || removal.compare(target) > 0) return [];
    return `${label('resource')} of ${joinApiVersion({ group: label('group'), version: label('version') })}`;
  });
  return uniq(apis).sort();
}
