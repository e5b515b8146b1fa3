import fc from 'fast-check';
import { expect, it } from 'vitest';
import { nextSizes, pausedSizes, type SetSize } from '@/sandbox/capi/rollout';

const steady = (count: number): SetSize => ({ wanted: count, existing: count, available: count });
const rolling = { desired: 3, onDelete: false, surge: 1, unavailable: 0 };

/** One thing that the controllers, the provider or a drain would do next. False when nothing is due. */
function advance(set: SetSize): boolean {
  if (set.available > set.wanted) set.available--;
  else if (set.existing !== set.wanted) set.existing += Math.sign(set.wanted - set.existing);
  else if (set.available < set.existing) set.available++;
  else return false;
  return true;
}

it('finishes every rollout within its surge and availability, in whatever order things happen', () => {
  const anyLimits = fc
    .record({ desired: fc.integer({ min: 1, max: 8 }), surge: fc.nat(3), unavailable: fc.nat(3) })
    .filter(({ desired, surge, unavailable }) => surge + unavailable > 0 && unavailable <= desired);
  const property = fc.property(anyLimits, fc.infiniteStream(fc.boolean()), (limits, coins) => {
    const [current, old] = [steady(0), steady(limits.desired)];
    for (let step = 0; step < 200; step++) {
      const [grown = 0, shrunk = 0] = nextSizes({ ...limits, onDelete: false }, current, [old]);
      [current.wanted, old.wanted] = [grown, shrunk];
      (coins.next().value ? [current, old] : [old, current]).some(advance);
      expect(current.existing + old.existing).toBeLessThanOrEqual(limits.desired + limits.surge);
      expect(current.available + old.available).toBeGreaterThanOrEqual(limits.desired - limits.unavailable);
    }
    expect([current, old]).toEqual([steady(limits.desired), steady(0)]);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

it('waits for a new machine that does not come up', () => {
  expect(nextSizes(rolling, { wanted: 1, existing: 1, available: 0 }, [steady(3)])).toEqual([1, 3]);
});

it('gets past an old machine that is broken', () => {
  expect(nextSizes(rolling, steady(1), [{ wanted: 3, existing: 3, available: 2 }])).toEqual([1, 2]);
});

it('replaces under OnDelete only what is gone', () => {
  const limits = { ...rolling, onDelete: true, surge: 0 };
  expect(nextSizes(limits, steady(0), [steady(3)])).toEqual([0, 3]);
  expect(nextSizes(limits, steady(0), [{ wanted: 3, existing: 2, available: 2 }])).toEqual([0, 2]);
  expect(nextSizes(limits, steady(0), [steady(2)])).toEqual([1, 2]);
});

it('scales a paused group without moving its rollout on', () => {
  expect(pausedSizes({ ...rolling, desired: 5 }, [steady(3), steady(0)])).toEqual([5, 0]);
  expect(pausedSizes(rolling, [steady(0), steady(0)])).toEqual([0, 3]);
  expect(pausedSizes({ ...rolling, desired: 7 }, [steady(3), steady(1)])).toEqual([6, 2]);
});
