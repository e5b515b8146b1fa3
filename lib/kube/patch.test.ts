import fc from 'fast-check';
import jsonPatchLibrary from 'fast-json-patch';
import { expect, test } from 'vitest';
import { SEEDED, someFields } from '@/testing/properties';
import { jsonPatch, mergePatch } from './patch';

test('a JSON Patch turns the one object into the other', () => {
  fc.assert(
    fc.property(someFields, someFields, (before, after) => {
      const operations = jsonPatch(before, after) as jsonPatchLibrary.Operation[];
      expect(jsonPatchLibrary.applyPatch(structuredClone(before), operations, true).newDocument).toEqual(
        after,
      );
    }),
    SEEDED,
  );
});

test('a JSON Patch edits one named item, and fails if another stands at its index', () => {
  const [before, after] = [1, 2].map((replicas) => ({ list: [{ name: 'a' }, { name: 'b', replicas }] }));
  expect(jsonPatch(before, after)).toEqual([
    { op: 'test', path: '/list/1/name', value: 'b' },
    { op: 'add', path: '/list/1/replicas', value: 2 },
  ]);
});

test('a merge patch holds only what differs, and names each label that goes', () => {
  const before = { metadata: { labels: { a: '' } }, spec: { kept: {}, gone: 1, list: [1, 2] } };
  expect(mergePatch(before, { metadata: {}, spec: { kept: {}, list: [2] } })).toEqual({
    metadata: { labels: { a: null } },
    spec: { gone: null, list: [2] },
  });
});
