import { expect, test } from 'vitest';
import { nodedeck } from '@/testing/command-line';

const OBJECT = 'apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: a}\n';

test.each([
  [['preview'], {}, '--file is needed'],
  [['preview', '-f', '/nonexistent/a.yaml'], {}, 'Cannot read /nonexistent/a.yaml: there is no such file.'],
  [['preview', '-f', '-', '--format', 'html'], {}, 'must be one of text, json, markdown'],
  [['preview', '-f', '-'], { stdin: '# empty\n' }, 'There is no object in standard input.'],
  [
    ['preview', '-f', '-'],
    { stdin: `${OBJECT}spec:\n\tsize: 1` },
    'standard input, line 5: Indent with spaces',
  ],
  [['preview', '-f', '-'], { stdin: Buffer.alloc(33 * 2 ** 20) }, 'larger than 32 MiB'],
  [
    ['preview', '-f', '-'],
    { stdin: OBJECT },
    'There is no kubeconfig at /nonexistent/.kube/config. Name one',
  ],
  [
    ['preview', '-f', '-'],
    { env: { NODEDECK_CLUSTER: 'production' } },
    'NODEDECK_CLUSTER must be NAMESPACE/NAME',
  ],
  [['--sandbox', 'preview', '-f', '-'], {}, 'preview does not take --sandbox'],
  [['preview', '-f', '-'], { env: { NODEDECK_SANDBOX: 'true' } }, 'Unset NODEDECK_SANDBOX'],
  [['preview', '-f', '-'], { env: { NODEDECK_SCENARIO: 'incidents' } }, 'Unset NODEDECK_SCENARIO'],
])('%j fails in one line: %#', async (args, options, message) => {
  const { code, stdout, stderr } = await nodedeck(args, options);
  expect({ code, stdout }).toEqual({ code: 1, stdout: '' });
  expect(stderr.split('\n')).toEqual([expect.stringContaining(message), '']);
});
