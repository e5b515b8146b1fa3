/** From the first request to a console that has read nothing, and the memory that it then holds. */
import { kubectl, withConsole, type Memory, type Rig } from '../rig';
import { PODS_PER_NODE, USUAL_NODES } from '../shape';
import { duration, median, ratio, repeat, size, timed } from '../statistics';

export async function coldStart(rig: Rig): Promise<void> {
  // An unpaged list of a larger cluster could exhaust the API server's memory.
  const usual = rig.nodes <= USUAL_NODES;
  const raw = await repeat(usual ? 3 : 0, () => kubectl(rig, 'get', '--raw', '/api/v1/pods'));
  const groups: number[] = [];
  const pods: number[] = [];
  const memories: { idle: Memory; full: Memory }[] = [];

  while (pods.length < (usual ? 3 : 1)) {
    await withConsole(rig, async (app) => {
      await app.ask('/console');
      const idle = await app.memory();
      await Promise.all([
        timed(() => app.untilLive('groups')).then((ms) => groups.push(ms)),
        timed(() => app.untilLive('pod-summary')).then((ms) => pods.push(ms)),
      ]);
      await app.untilLive('pods?limit=1');
      memories.push({ idle, full: await app.memory() });
    });
  }

  if (usual) rig.report('kubectl get --raw /api/v1/pods', duration(median(raw)));
  rig.report('Cold start until groups and nodes show', duration(median(groups)));
  rig.report(
    'Cold start until the pods are complete',
    `${duration(median(pods))}${usual ? `, ${ratio(median(pods), median(raw))} the raw list` : ''}`,
  );
  const perPod = (figure: keyof Memory): string =>
    size(median(memories.map(({ idle, full }) => full[figure] - idle[figure])) / (rig.nodes * PODS_PER_NODE));
  rig.report(
    'Memory for each pod, over an idle server',
    `${perPod('retained')} retained, ${perPod('resident')} resident`,
  );
  rig.report('Resident memory at its peak', size(median(memories.map(({ full }) => full.peak))));
}
