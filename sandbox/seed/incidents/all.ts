import * as capacity from '@/sandbox/seed/incidents/capacity';
import * as creations from '@/sandbox/seed/incidents/creations';
import * as deletions from '@/sandbox/seed/incidents/deletions';
import type { Stage } from '@/sandbox/seed/incidents/stage';

/** Stages each incident, and resolves when the controllers have reported them all. */
export async function seedIncidents(stage: Stage): Promise<void> {
  const incidents = Object.values({ ...deletions, ...creations, ...capacity });
  await Promise.all(incidents.map((incident) => incident(stage)));
}
