/** Which of the given launch template versions a group runs. */
import { fieldsAt, stringMapAt, type Fields } from '@/lib/base/path';
import { wholeNumberAt } from './numbers';

export interface Launch {
  /** Its `LaunchTemplateData`. */
  data: Fields;
  warning?: string;
}

const label = (template: Fields): string => String(template.LaunchTemplateName ?? template.LaunchTemplateId);

function pickVersion(versions: Fields[], wanted: string): Fields | undefined {
  const number = (version: Fields): number => wholeNumberAt(version, ['VersionNumber']) ?? 0;
  if (wanted === '$Default') return versions.find(({ DefaultVersion }) => DefaultVersion);
  if (wanted === '$Latest') return versions.toSorted((a, b) => number(b) - number(a))[0];
  return versions.find((version) => number(version) === Number(wanted));
}

export function launchOf(group: Fields, versions: Fields[]): Launch {
  const own =
    fieldsAt(group, ['LaunchTemplate']) ??
    fieldsAt(group, ['MixedInstancesPolicy', 'LaunchTemplate', 'LaunchTemplateSpecification']);
  const { LaunchTemplateId: id, LaunchTemplateName: name } = stringMapAt(own, []);
  const wanted = String(own?.Version ?? '$Default');
  const matching = versions.filter((version) =>
    id && version.LaunchTemplateId ? version.LaunchTemplateId === id : version.LaunchTemplateName === name,
  );
  const exact = pickVersion(matching, wanted);
  if (exact) return { data: fieldsAt(exact, ['LaunchTemplateData']) ?? {} };

  const candidates = matching.length > 0 ? matching : versions;
  const used = pickVersion(candidates, '$Default') ?? pickVersion(candidates, '$Latest');
  if (!used) {
    const cure = own
      ? `Add the output of aws ec2 describe-launch-template-versions for ${label(own)}.`
      : 'The group has no launch template.';
    return { data: {}, warning: `The image, disks, key and security groups are not known. ${cure}` };
  }
  const groups = own ? `The group uses ${label(own)}, version ${wanted}` : 'The group uses none';
  return {
    data: fieldsAt(used, ['LaunchTemplateData']) ?? {},
    warning: `The launch template ${label(used)}, version ${String(used.VersionNumber)}, is not the group's. ${groups}. Its values are filled in all the same, so check them.`,
  };
}
