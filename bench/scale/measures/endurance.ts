/** Memory under churn, with a browser's questions. */
import { setTimeout as sleep } from 'node:timers/promises';
import { withChurn } from '../churn';
import { warm, withConsole, type Memory, type Rig } from '../rig';
import { size } from '../statistics';

const READINGS = 5;

export function endurance(rig: Rig): Promise<void> {
  return withConsole(rig, async (app) => {
    await warm(app);
    const readings: Memory[] = [];
    const rate = await withChurn(rig, async () => {
      for (const startedAt = Date.now(); readings.length < READINGS; await sleep(1_000)) {
        await Promise.all(['groups', 'capacity', 'diagnoses', 'pods?limit=50'].map(app.ask));
        const due = (rig.churnMinutes * 60_000 * (readings.length + 1)) / READINGS;
        if (Date.now() - startedAt >= due) readings.push(await app.memory());
      }
    });
    for (const figure of ['retained', 'resident'] as const) {
      rig.report(
        `Memory ${figure} over ${rig.churnMinutes} min of ${rate} changes a second`,
        readings.map((reading) => size(reading[figure])).join(', '),
      );
    }
  });
}
