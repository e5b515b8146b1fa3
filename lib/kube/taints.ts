import { z } from 'zod';
import { cleanInput } from '@/lib/base/text';
import { listAt, type Path } from '@/lib/base/path';

export const TAINT_EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'] as const;

export const taintSchema = z.object({
  key: z.string(),
  value: z.string().optional(),
  effect: z.enum(TAINT_EFFECTS),
});

export type Taint = z.infer<typeof taintSchema>;

export function taintsAt(object: unknown, path: Path): Taint[] {
  return listAt(object, path).flatMap((entry) => taintSchema.safeParse(entry).data ?? []);
}

/** What makes a taint unique on a node. */
export function taintId({ key, effect }: Taint): string {
  return `${key}:${effect}`;
}

/** As kubectl writes it: `key=value:Effect`. */
export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ''}:${effect}`;
}

/** Reads `key[=value][:Effect]`, the effect in any letter case. */
export function parseTaint(text: string): (Partial<Taint> & { key: string }) | undefined {
  const match = /^["']?([^=:\s"']+)\s*(?:=\s*([^=:\s"']*))?\s*(?::\s*(\w+))?["']?$/.exec(cleanInput(text));
  if (!match) return undefined;
  const [, key = '', value, effectText] = match;
  const effect = TAINT_EFFECTS.find((name) => name.toLowerCase() === effectText?.toLowerCase());
  return effectText && !effect ? undefined : { key, ...(value && { value }), ...(effect && { effect }) };
}

export function tolerationFor({ key, value, effect }: Taint): Record<string, string> {
  return value ? { key, operator: 'Equal', value, effect } : { key, operator: 'Exists', effect };
}
