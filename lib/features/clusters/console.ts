/** What every page shows of the console itself. */
export interface ConsoleInfo {
  context: string;
  /** Who has signed in; null without single sign-on. */
  user: string | null;
  readOnly: boolean;
  /** Whether there is a repository to propose changes to. */
  proposes: boolean;
  limitNotice: string | null;
}

export { READ_ONLY } from '@/lib/plan/wording';
