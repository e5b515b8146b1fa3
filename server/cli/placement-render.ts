import { refOf, type KubeObject } from '@/lib/kube/object';
import { rewriteManifests } from '@/lib/features/placement/manifests';
import { renderWorkload } from '@/lib/features/placement/render';
import { NAMESPACE_KIND } from '@/lib/features/placement/workload';
import { chooseCluster } from './connection';
import { readInput } from './input';
import { printable } from './review-text';
import { subcommand, type Subcommand } from './subcommand';

export const placementRender = (family: { name: string; description: string }): Subcommand =>
  subcommand({
    family,
    usage: 'render',
    description: 'copy manifests from standard input to standard output, with the resolved affinity',
    flags: {},
    async run({ flags, terminal, session }) {
      const { verbatim } = await readInput('-', terminal);
      const { fleet, caller, settings } = session();
      // Here --namespace is that of the manifests, so it must not narrow the search for the Cluster.
      const { namespace: fallback } = flags;
      const cluster = await chooseCluster(
        { ...session(), settings: { ...settings, namespace: undefined } },
        flags.cluster,
      );
      const client = fleet.workload(cluster).api.as(caller);
      const notes = new Set<string>();
      const namespaces = new Map<string, Promise<KubeObject | undefined>>();

      const output = await rewriteManifests(verbatim, async (manifest) => {
        const name = manifest.metadata.namespace || fallback || 'default';
        if (!manifest.metadata.namespace && !fallback) {
          notes.add(
            'Workloads that name no namespace are taken to be in default. Name another with --namespace.',
          );
        }
        if (!namespaces.has(name)) namespaces.set(name, client.get({ ...NAMESPACE_KIND, name }));
        const [namespace, workload] = await Promise.all([
          namespaces.get(name),
          client.get({ ...refOf(manifest), version: undefined, namespace: name }),
        ]);
        if (!namespace) notes.add(`There is no namespace ${name} yet, so it has no terms.`);
        return renderWorkload(manifest, { namespace, workload });
      });
      for (const note of notes) await terminal.warn(printable(`${note}\n`));
      await terminal.print(output);
      return 0;
    },
  });
