import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { decodeText } from '@/lib/base/decode';
import { AUTO_SCALING_GROUP, LAUNCH_VERSIONS } from '@/testing/aws-samples';
import { readAwsOutput } from './documents';

const OUTPUTS = [{ AutoScalingGroups: [AUTO_SCALING_GROUP] }, { LaunchTemplateVersions: LAUNCH_VERSIONS }];
const [groups, versions] = OUTPUTS.map((output) => `${JSON.stringify(output, null, 4)}\n`);
const read = (...texts: string[]) => readAwsOutput(texts.map((text) => ({ name: 'asg.json', text })));
const fromPowerShell = (text: string) =>
  decodeText(Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'));

test.each([
  ['two files', [groups, versions]],
  ['one file', [groups + versions]],
  ['one line', [OUTPUTS.map((output) => JSON.stringify(output)).join('')]],
  ['UTF-16 with CRLF', [groups, versions].map(fromPowerShell)],
  ['UTF-16 appended to', [fromPowerShell(`${groups}\uFEFF${versions}`)]],
  ['YAML', OUTPUTS.map((output) => stringify(output))],
  ['YAML in one file', [OUTPUTS.map((output) => stringify(output)).join('')]],
  ['YAML documents', [OUTPUTS.map((output) => stringify(output)).join('---\n')]],
  ['a YAML stream', OUTPUTS.map((output) => stringify([output]))],
  ['the result of --query', [JSON.stringify(AUTO_SCALING_GROUP), JSON.stringify(LAUNCH_VERSIONS)]],
  [
    'a terminal',
    [
      `$ aws autoscaling describe-auto-scaling-groups \\\n  --output json\n${groups}PS C:\\> aws ec2 describe-launch-template-versions\n\u001b[1m${versions}\u001b[0m`,
    ],
  ],
  ['a chat', [`\`\`\`json\n${groups.replaceAll('    ', '\u00a0\u00a0')}\`\`\`\n\n${versions}`, '']],
])('reads %s', (_, texts) => {
  expect(read(...texts)).toEqual({ groups: [AUTO_SCALING_GROUP], versions: LAUNCH_VERSIONS });
});

test.each([
  [
    versions + groups.split('\n').slice(0, 5).join('\n'),
    /^asg.json, line \d\d: .* Copy the whole output again.$/,
  ],
  ['AUTOSCALINGGROUPS\tarn\tbatch', /--output json/],
  ['{ "Reservations": [] }', /^asg.json holds no Auto Scaling group/],
  ['a: &a [1]\nb: *a', /aliases/],
  [versions, /Add the output of aws autoscaling describe-auto-scaling-groups/],
  [' '.repeat(10_000_001), /^asg.json is larger than 10 MB/],
])('names the cure for bad input %#', (text, problem) => {
  expect(read(text)).toEqual({ problem: expect.stringMatching(problem) });
});
