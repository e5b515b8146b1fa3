import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { chooseSource } from './source';

const HOME = mkdtempSync(path.join(tmpdir(), 'nodedeck-home-'));
afterAll(() => rmSync(HOME, { recursive: true }));

function file(name: string, content = 'kind: Config') {
  const location = path.join(HOME, name);
  mkdirSync(path.dirname(location), { recursive: true });
  writeFileSync(location, content);
  return location;
}

const [usual, first, second, empty] = [
  file('.kube/config'),
  file('first'),
  file('second'),
  file('empty', ''),
];
const missing = path.join(HOME, 'missing');
const NO_FLAGS = { kubeconfig: undefined, context: undefined, sandbox: false, scenario: undefined };

function choose(flags = {}, env = {}, serviceAccountToken = missing) {
  return chooseSource({ ...NO_FLAGS, ...flags }, { HOME, ...env }, serviceAccountToken);
}

test('--kubeconfig comes before KUBECONFIG, and that before ~/.kube/config', () => {
  expect(choose({ kubeconfig: second }, { KUBECONFIG: first })).toMatchObject({ files: [second] });
  expect(choose({}, { KUBECONFIG: first })).toMatchObject({ files: [first] });
  expect(choose({}, { KUBECONFIG: '' })).toMatchObject({ files: [usual] });
});

test('KUBECONFIG keeps its order, without missing, empty and repeated files', () => {
  const KUBECONFIG = [second, missing, '', empty, first, second].join(path.delimiter);
  expect(choose({}, { KUBECONFIG })).toMatchObject({ files: [second, first] });
});

test('a named file is made absolute, and never gives way to the sandbox', () => {
  expect(choose({ kubeconfig: '~/missing' })).toEqual({ kind: 'kubeconfig', files: [missing] });
  expect(choose({ kubeconfig: 'here' })).toMatchObject({ files: [path.resolve('here')] });
});

test('without a kubeconfig a pod uses its ServiceAccount, and elsewhere the sandbox starts', () => {
  const inPod = { KUBECONFIG: missing, KUBERNETES_SERVICE_HOST: '127.0.0.1' };
  expect(choose({}, inPod, file('token'))).toEqual({ kind: 'kubeconfig', files: [] });
  expect(choose({}, inPod)).toMatchObject({
    kind: 'sandbox',
    announcement: expect.stringContaining(missing),
  });
});

test('--sandbox and --scenario pass over a kubeconfig', () => {
  expect(choose({ sandbox: true, kubeconfig: first }).kind).toBe('sandbox');
  expect(choose({ scenario: 'v1beta1' }).kind).toBe('sandbox');
});

test('--context without a kubeconfig is an error', () => {
  expect(() => choose({ context: 'prod' }, { KUBECONFIG: missing })).toThrow(
    '--context has nothing to choose from',
  );
});
