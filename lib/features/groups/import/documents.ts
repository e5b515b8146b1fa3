/** Finds Auto Scaling groups and launch template versions in what the AWS CLI printed. */
import { isFields, type Fields } from '@/lib/base/path';
import { readYamlDocument } from '@/lib/base/yaml-dialects';

export const MAX_IMPORT_BYTES = 10_000_000;

export interface AwsDocument {
  /** A file's name, or "The pasted text". */
  name: string;
  text: string;
}

export interface AwsOutput {
  groups: Fields[];
  versions: Fields[];
}

const COMMAND_LINE = /^.{0,120}?\baws(\.exe)? .*\bdescribe-[a-z-]+(.*[\\`]\n)*.*$/gm;
const COLOUR = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]*m`, 'g');
const TEXT_OR_TABLE = /^(AUTOSCALINGGROUPS\t|LAUNCHTEMPLATEVERSIONS\t|\|\s+Describe\w+)/m;
/** Where the next output starts, when two were saved to one file. */
const NEXT_OUTPUT =
  /^---.*$|(?<=^[}\]])\s*(?=[{[])|(?<=\})(?=\s*\{\s*"(?:AutoScalingGroups|LaunchTemplateVersions)")/m;
const MAX_DEPTH = 4;

export function tooLarge(name: string): string {
  return `${name} is larger than 10 MB. Describe one group only, with --auto-scaling-group-names.`;
}

/** What a terminal, an editor or a chat adds: colours, prompts, code fences, other line ends and spaces. */
function withoutNoise(text: string): string {
  return text
    .replaceAll('\uFEFF', '')
    .replace(/\r+\n?/g, '\n')
    .replace(COLOUR, '')
    .replaceAll('\u00a0', ' ')
    .replace(/^```\w*$/gm, '')
    .replace(COMMAND_LINE, '');
}

/** JSON first, since the YAML reader is slow on megabytes. The AWS CLI writes no aliases. */
function parse(text: string): { value: unknown } | { offset: number; message: string } {
  try {
    return { value: JSON.parse(text) as unknown };
  } catch {
    const { document } = readYamlDocument(text, 'generated');
    const [error] = document.errors;
    if (error) return { offset: error.pos[0], message: `${error.message}.` };
    try {
      return { value: document.toJS({ maxAliasCount: 0 }) as unknown };
    } catch {
      return { offset: 0, message: 'It has YAML aliases, which the AWS CLI never writes.' };
    }
  }
}

/** Wherever they lie, since `--query` and `--output yaml-stream` each wrap them in another way. */
function collect(value: unknown, into: AwsOutput, depth = 0): void {
  if (isFields(value) && typeof value.AutoScalingGroupName === 'string' && 'MaxSize' in value)
    into.groups.push(value);
  else if (isFields(value) && isFields(value.LaunchTemplateData)) into.versions.push(value);
  else if (typeof value === 'object' && value !== null && depth < MAX_DEPTH) {
    for (const child of Object.values(value)) collect(child, into, depth + 1);
  }
}

function readSource({ name, text }: AwsDocument, into: AwsOutput): string | undefined {
  if (text.length > MAX_IMPORT_BYTES) return tooLarge(name);
  if (TEXT_OR_TABLE.test(text))
    return `${name} is text or table output. Run the command again with --output json.`;
  const found = into.groups.length + into.versions.length;
  const clean = withoutNoise(text);
  let offset = 0;
  for (const part of clean.split(NEXT_OUTPUT)) {
    offset = clean.indexOf(part, offset);
    const parsed = parse(part);
    if ('message' in parsed) {
      const line = clean.slice(0, offset + parsed.offset).split('\n').length;
      return `${name}, line ${line}: ${parsed.message} Copy the whole output again.`;
    }
    collect(parsed.value, into);
  }
  const empty = clean.trim() !== '' && found === into.groups.length + into.versions.length;
  return empty ? `${name} holds no Auto Scaling group and no launch template version.` : undefined;
}

export function readAwsOutput(sources: AwsDocument[]): AwsOutput | { problem: string } {
  const output: AwsOutput = { groups: [], versions: [] };
  for (const source of sources) {
    const problem = readSource(source, output);
    if (problem) return { problem };
  }
  return output.groups.length > 0
    ? output
    : {
        problem:
          'There is no Auto Scaling group yet. Add the output of aws autoscaling describe-auto-scaling-groups.',
      };
}
