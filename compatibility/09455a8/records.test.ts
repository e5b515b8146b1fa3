// Some fields reach no screen. Reading a record and writing it again must still give what commit 09455a8 wrote.
import { expect, test } from 'vitest';
import { recordFiles, releasedObjects } from '@/compatibility/records';
import { historyIn } from '@/lib/features/history/record';
import {
  namespaceRecordOf,
  readable,
  withNamespaceRecord,
  withWorkloadRecord,
  workloadRecordOf,
} from '@/lib/features/placement/stored';
import { isCreatedBy } from '@/lib/base/stored';
import type { Stored } from '@/testing/admin-client';
import { is, requiring } from '@/testing/placement-rules';

const OBJECTS = recordFiles('09455a8').flatMap((file) => releasedObjects('09455a8', file));

const annotation = ({ metadata }: Pick<Stored, 'metadata'>, name: string) =>
  JSON.parse(metadata.annotations?.[`nodedeck.dev/${name}`] ?? 'null');

test.each(OBJECTS.filter(({ data }) => data?.['history.json']))('$metadata.name opens whole', (object) => {
  expect({ version: 1, ...historyIn(object) }).toEqual(JSON.parse(object.data['history.json']));
});

test.each(OBJECTS.filter((object) => annotation(object, 'placement')))(
  'the placement of $kind $metadata.name is written back as it was',
  (object) => {
    const blank = { ...object, metadata: { name: object.metadata.name } };
    const rewritten =
      object.kind === 'Namespace'
        ? withNamespaceRecord(blank, readable(namespaceRecordOf(object)))
        : withWorkloadRecord(blank, readable(workloadRecordOf(object)));
    expect(annotation(rewritten, 'placement')).toEqual(annotation(object, 'placement'));
  },
);

test("a namespace's earlier terms open, for a rollback", () => {
  const [namespace] = releasedObjects('09455a8', 'placement');
  expect(readable(namespaceRecordOf(namespace))?.previous).toEqual(requiring([is('tier', 'batch')]));
});

test.each(OBJECTS.filter((object) => annotation(object, 'created-by')))(
  '$kind $metadata.name is known as the work of its change',
  (object) => {
    expect(isCreatedBy(object.metadata.annotations, annotation(object, 'created-by').change)).toBe(true);
    expect(isCreatedBy(object.metadata.annotations, 'another')).toBe(false);
  },
);
