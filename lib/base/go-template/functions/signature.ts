/** Go checks the number and the types of a function's arguments, and converts none of them. */
import { TemplateFailure, type Budget } from '@/lib/base/go-template/limits';
import { isNil, kindOf, type Dictionary, type Value } from '@/lib/base/go-template/values';

export type TemplateFunction = (values: Value[], budget: Budget) => Value;
export type Functions = Record<string, TemplateFunction>;

interface Types {
  any: Value;
  string: string;
  bool: boolean;
  int: number;
  slice: Value[];
  map: Dictionary;
}

type Type = keyof Types;
type Arguments<Params extends Type[]> = { [Index in keyof Params]: Types[Params[Index]] };

export function checked<Wanted extends Type>(type: Wanted, value: Value): Types[Wanted] {
  if (type === 'map' && value === undefined) return new Map() as Types[Wanted];
  if (type !== 'any' && kindOf(value) !== type)
    throw new TemplateFailure(
      `needs a value of type ${type}, and gets ${isNil(value) ? 'none' : kindOf(value)}`,
    );
  return (type === 'int' ? Number(value) : value) as Types[Wanted];
}

function leading<Params extends Type[]>(
  params: Params,
  values: Value[],
  isVariadic: boolean,
): Arguments<Params> {
  if (isVariadic ? values.length < params.length : values.length !== params.length)
    throw new TemplateFailure('gets the wrong number of arguments');
  return params.map((type, index) => checked(type, values[index])) as Arguments<Params>;
}

/** `body` gets the budget after the arguments. */
export function fixed<const Params extends Type[]>(
  params: Params,
  body: (...values: [...Arguments<Params>, Budget]) => Value,
): TemplateFunction {
  return (values, budget) => body(...leading(params, values, false), budget);
}

/** `body` gets the further arguments as one list, and then the budget. */
export function variadic<const Params extends Type[], Rest extends Type>(
  params: Params,
  rest: Rest,
  body: (...values: [...Arguments<Params>, Types[Rest][], Budget]) => Value,
): TemplateFunction {
  return (values, budget) =>
    body(
      ...leading(params, values, true),
      values.slice(params.length).map((value) => checked(rest, value)),
      budget,
    );
}
