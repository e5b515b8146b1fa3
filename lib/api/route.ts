/** What a route is made of, and the types that server and browser derive from it. */
import { z } from 'zod';

export interface Route<Schema extends z.ZodObject = z.ZodObject, Answer = unknown> {
  /** Reads the parameters of the path together with those of the query. */
  parameters: Schema;
  /** Never set. It only carries the type. */
  answer?: Answer;
}

export const noParameters = z.object({});

/** In two steps, because TypeScript cannot infer one type argument while it is given another. */
export function route<Schema extends z.ZodObject>(
  parameters: Schema,
): { answers<Answer>(): Route<Schema, Answer> } {
  return { answers: () => ({ parameters }) };
}

type PathParameter<Path> = Path extends `${infer Head}/${infer Rest}`
  ? PathParameter<Head> | PathParameter<Rest>
  : Path extends `:${infer Name}`
    ? Name
    : never;

/** Routes by path. Each `:name` in a path must be in the route's schema. */
export function routeTable<
  Table extends { [Path in keyof Table]: { parameters: { shape: Record<PathParameter<Path>, unknown> } } },
>(table: Table): Table {
  return table;
}

export type AnswerOf<R extends Route> = NonNullable<R['answer']>;

/** The parameters as a handler gets them. */
export type QueryOf<R extends Route> = z.output<R['parameters']>;

/** The parameters as a caller gives them. Zod types the input of a coerced number as unknown. */
export type ParametersOf<R extends Route> = {
  [Name in keyof z.input<R['parameters']>]: unknown extends z.input<R['parameters']>[Name]
    ? number
    : z.input<R['parameters']>[Name];
};
