import { dnsLabelProblem } from '@/lib/kube/names';

export function groupNameProblem(name: string, taken: string[]): string | undefined {
  if (!name) return 'Give the group a name, such as gpu.';
  return (
    dnsLabelProblem(name) ?? (taken.includes(name) ? `The name ${name} is taken. Choose another.` : undefined)
  );
}
