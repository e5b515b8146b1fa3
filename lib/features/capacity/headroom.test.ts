import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runAtOnce } from '@/lib/base/steps';
import { variationOf } from '@/lib/foresight/simulation/variation';
import { SEEDED } from '@/testing/properties';
import { HOSTNAME, node, pod, schedulerOf, spread, ZONE } from '@/testing/scheduling/objects';
import { Headroom } from './headroom';
import { Placing } from './placing';

const oneOf = (...values) => fc.constantFrom(...values);
const SPREADS = [[], [ZONE], [HOSTNAME], [ZONE, HOSTNAME]];

test('pods that are called sure of a node all find one, in any order', () => {
  const nodes = fc.array(fc.record({ zone: oneOf('a', 'b'), cpu: oneOf('2', '8', '32') }), {
    minLength: 6,
    maxLength: 10,
  });
  const pods = fc.array(fc.record({ app: oneOf(0, 1, 2, 3), cpu: oneOf('250m', '1', '3'), on: fc.nat(3) }), {
    minLength: 4,
    maxLength: 12,
  });
  const proved = { yes: 0, no: 0 };
  fc.assert(
    fc.property(nodes, pods, fc.nat(5), (hosts, placed, order) => {
      const scheduler = schedulerOf([
        ...hosts.map(({ zone, cpu }, index) => node(`node-${index}`, { [ZONE]: zone }, { cpu })),
        ...placed.map(({ app, cpu, on }, index) => {
          const labels = { app: `${app}` };
          const constraints = SPREADS[app].map((topologyKey) => ({
            topologyKey,
            labelSelector: { matchLabels: labels },
          }));
          return pod(`pod-${index}`, {
            cpu,
            labels,
            nodeName: `node-${on}`,
            metadata: { uid: `${index}` },
            ...spread(...constraints),
          });
        }),
      ]);
      const lost = scheduler.state.nodes.get('node-0');
      if (lost.pods.length === 0) return;
      const isProved = runAtOnce(new Headroom(scheduler.state).doubtful([lost.pods], [lost])).length === 0;
      proved[isProved ? 'yes' : 'no']++;
      scheduler.state.addNode({ ...lost.host, allocatable: { pods: 0 } });
      if (isProved)
        expect(
          runAtOnce(new Placing(scheduler, { variation: variationOf(order) }).placeAll(lost.pods)),
        ).toEqual([]);
    }),
    SEEDED,
  );
  expect(Math.min(proved.yes, proved.no)).toBeGreaterThan(20);
});
