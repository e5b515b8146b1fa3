import type { Subcommand } from './subcommand';

export const PLACEMENT_COMMANDS: Subcommand[] = [];
