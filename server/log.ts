import { pino } from 'pino';

/** JSON lines on standard error, so that standard output keeps only what a person or script asked for. */
export const log = pino(
  {
    level: process.env.VITEST ? 'silent' : 'info',
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
  },
  process.stderr,
);
