import { apiUrl } from '@/lib/urls';
import { READ_ONLY, type ConsoleInfo } from '@/lib/views/console';
import { useLive } from './api';

export function useConsole(): ConsoleInfo | undefined {
  return useLive<ConsoleInfo>(apiUrl.root('console')).data;
}

/** Why nothing can be written, if so. */
export function useWriteObstacle(): string | undefined {
  return useConsole()?.readOnly ? READ_ONLY : undefined;
}
