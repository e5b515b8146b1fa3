/** For what a low layer reports as data. A table names each kind, with the type of its parameters. */

/** One entry of the table. Comparing `kind` narrows `params`. */
export type Kinded<Table> = { [Kind in keyof Table]: { kind: Kind; params: Table[Kind] } }[keyof Table];

/** A sentence for each kind. */
export type Sentences<Table> = { [Kind in keyof Table]: (params: Table[Kind]) => string };

export function sentenceFor<Table>(sentences: Sentences<Table>, { kind, params }: Kinded<Table>): string {
  return sentences[kind](params);
}
