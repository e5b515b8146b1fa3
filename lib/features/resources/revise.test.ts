import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { KubeObject } from '@/lib/kube/object';
import { SEEDED, someFields } from '@/testing/properties';
import { describeEdit } from './describe';
import { applyManifest, mergeEdit, settle } from './revise';

const LAST_APPLIED = 'kubectl.kubernetes.io/last-applied-configuration';

const widget = (spec: object, metadata = {}): KubeObject => ({
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: { name: 'a', ...metadata },
  spec,
});

test('an edit yields the edited spec, whatever happened to the status and the version', () => {
  const withoutEmpty = (value: unknown) =>
    JSON.parse(JSON.stringify([value]), (key, field) => (key === 'labels' ? undefined : field));
  fc.assert(
    fc.property(someFields, someFields, (old, wanted) => {
      const current = { ...widget(old, { resourceVersion: '2' }), status: { ready: true } };
      const { after, conflicts } = mergeEdit(widget(old, { resourceVersion: '1' }), widget(wanted), current);
      expect(conflicts).toEqual([]);
      // Labels that all go leave an empty map behind, which the API server drops.
      expect(withoutEmpty(after)).toEqual(withoutEmpty({ ...current, spec: wanted }));
    }),
    SEEDED,
  );
});

test('applying a manifest twice equals applying it once', () => {
  fc.assert(
    fc.property(someFields, someFields, (live, wanted) => {
      const once = applyManifest(widget(wanted), widget(live)).after;
      expect(once.spec).toMatchObject(wanted);
      expect(applyManifest(widget(wanted), once).after).toEqual(once);
    }),
    SEEDED,
  );
});

test('a manifest keeps what others set, and removes what it nulls or once had', () => {
  const last = JSON.stringify(widget({ dropped: 1, list: [1, 2] }, { annotations: { mine: 'x' } }));
  const live = widget(
    { dropped: 1, nulled: 1, others: 1, list: [1, 2] },
    { annotations: { [LAST_APPLIED]: last, mine: 'x', theirs: 'y' } },
  );
  expect(applyManifest(widget({ nulled: null, list: [3] }, { uid: 'stale' }), live).after).toEqual(
    widget({ others: 1, list: [3] }, { annotations: { [LAST_APPLIED]: last, theirs: 'y' } }),
  );
});

test('only the edited fields take their defaults', () => {
  const edit = { before: widget({ format: 'plain', size: 1 }), after: widget({ size: 2 }) };
  expect(settle(edit, widget({ format: 'plain', size: 2, added: true })).after.spec).toEqual({
    format: 'plain',
    size: 2,
  });
});

test('a null in a list of a manifest is no changed field', () => {
  const edit = applyManifest(
    widget({ disks: [{ name: 'a', size: null }] }),
    widget({ disks: [{ name: 'a' }] }),
  );
  expect(describeEdit(edit, { named: false })).toEqual([]);
});
