export function messageOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\s*\n\s*/g, ' ').trim();
}

/** Simulators retry what fails, so their errors are shown only on request. */
export function debug(subject: string, error: unknown): void {
  if (process.env.NODEDECK_SANDBOX_DEBUG) console.error(`sandbox: ${subject}: ${messageOf(error)}`);
}
