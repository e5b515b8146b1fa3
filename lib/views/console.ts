/** What every page shows of the console itself. */
export interface ConsoleInfo {
  context: string;
  readOnly: boolean;
  limitNotice: string | null;
}

export const READ_ONLY = 'Nodedeck runs with --read-only, so it writes nothing.';
