import * as capacity from '@/sandbox/seed/incidents/capacity';
import * as creations from '@/sandbox/seed/incidents/creations';
import * as deletions from '@/sandbox/seed/incidents/deletions';
import type { IncidentCluster } from './incident-cluster';

/** Sets up each incident, and resolves when the controllers have reported them all. */
export async function seedIncidents(cluster: IncidentCluster): Promise<void> {
  const incidents = Object.values({ ...deletions, ...creations, ...capacity });
  await Promise.all(incidents.map((incident) => incident(cluster)));
}
