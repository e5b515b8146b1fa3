import { COLLECTION_FUNCTIONS } from './collections';
import { LOGIC_FUNCTIONS } from './logic';
import { NUMBER_FUNCTIONS } from './numbers';
import { PRINT_FUNCTIONS } from './printf';
import { REGEX_FUNCTIONS } from './regex';
import { TEXT_FUNCTIONS } from './text';
import { VERSION_FUNCTIONS } from './versions';

/** A map, so that a template cannot name what every object inherits. */
export const FUNCTIONS = new Map(
  [
    LOGIC_FUNCTIONS,
    NUMBER_FUNCTIONS,
    TEXT_FUNCTIONS,
    PRINT_FUNCTIONS,
    COLLECTION_FUNCTIONS,
    REGEX_FUNCTIONS,
    VERSION_FUNCTIONS,
  ].flatMap((functions) => Object.entries(functions)),
);
