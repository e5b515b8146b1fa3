import { expect, test } from 'vitest';
import { readAnnotation, READERS, readRoles, readScript } from './readers';

test.each([
  ['whole', ' ３\u00a0', 3],
  ['whole', '', null],
  ['share', '25 %', '25%'],
  ['share', '02', 2],
  ['version', '1.34.3', 'v1.34.3'],
  ['range', '1 – 3', '[1-3]'],
] as const)('%s reads %j', (reader, text, value) => {
  expect(READERS[reader](text)).toEqual({ value });
});

test.each([
  ['whole', '-1'],
  ['whole', '1.5'],
  ['whole', '1,000'],
  ['share', '%'],
  ['version', '1.34'],
  ['duration', 'soon'],
] as const)('%s answers %j with what to type', (reader, text) => {
  expect(READERS[reader](text)).toEqual({ problem: expect.stringMatching(/^Give /) });
});

test('roles take any separator, and label keys as they get pasted', () => {
  expect(readRoles(' ingress,gpu ;\tnode-role.kubernetes.io/db="" gpu,')).toEqual(['db', 'gpu', 'ingress']);
});

test('a script from Windows equals the clean one, and gets a shell if it names none', () => {
  expect(readScript('\uFEFF#!/bin/sh\r\necho a\r\n\r\n')).toBe('#!/bin/sh\necho a\n');
  expect([readScript('echo a'), readScript(' \n')]).toEqual(['#!/bin/bash\necho a\n', '']);
});

test.each([
  ['runbook: https://wiki.example/?a=b', '', 'https://wiki.example/?a=b'],
  ['"runbook": "none"', '', 'none'],
  ['runbook:', ' "as typed" ', '"as typed"'],
])('the annotation %j, %j has the value %j', (key, value, meant) => {
  expect(readAnnotation({ key, value })).toEqual({ key: 'runbook', value: meant });
});
