import { placementRender } from './placement-render';
import { placementSet } from './placement-set';
import type { Subcommand } from './subcommand';

const family = { name: 'placement', description: 'say where the pods of a namespace or a workload run' };

export const PLACEMENT_COMMANDS: Subcommand[] = [placementSet(family), placementRender(family)];
