import fc from 'fast-check';

/** The same cases on every run, and few enough to be quick. */
export const SEEDED = { seed: 7, numRuns: 300 };

const key = fc.constantFrom('a', 'b', 'name', 'labels', 'x/y~z');

/** Objects that overlap often, as two versions of one object do. Null stays out: a merge patch cannot set it. */
export const { fields: someFields } = fc.letrec<{ value: unknown; fields: Record<string, unknown> }>(
  (tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom('', 'p', 'q', 0, 1, false),
      tie('fields'),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.uniqueArray(fc.record({ name: key, value: tie('value') }, { noNullPrototype: true }), {
        selector: ({ name }) => name,
      }),
    ),
    fields: fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  }),
);
