import { dnsLabelProblem } from '@/lib/kube/names';
import { blocker, type Finding } from '@/lib/plan/finding';

const AT_NAME = { field: 'name' };

export function groupNameBlocker(name: string, taken: string[]): Finding | undefined {
  if (!name) return blocker('invalid/no-group-name', [], {}, AT_NAME);
  const problem = dnsLabelProblem(name);
  if (problem) return blocker('invalid', [], { problem }, AT_NAME);
  return taken.includes(name) ? blocker('invalid/group-name-taken', [], { name }, AT_NAME) : undefined;
}
