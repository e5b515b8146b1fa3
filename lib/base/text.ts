/** British English, whose lists have no comma before "and". */
const LOCALE = 'en-GB';
const plurals = new Intl.PluralRules(LOCALE);
const lists = new Intl.ListFormat(LOCALE);

/** The form of a word or a phrase that goes with an amount: `plural(2, 'is', 'are')`. */
export function plural(amount: number, one: string, other: string): string {
  return plurals.select(amount) === 'one' ? one : other;
}

/** "1 machine", "3 machines". */
export function count(amount: number, noun: string, nouns = `${noun}s`): string {
  return `${amount} ${plural(amount, noun, nouns)}`;
}

/** "a, b and c", or "a, b and 7 more" past `limit` names. */
export function nameList(names: string[], limit = 5): string {
  return lists.format(
    names.length > limit ? [...names.slice(0, limit), `${names.length - limit} more`] : names,
  );
}

/** Undoes what chat tools and input methods do to pasted text: full-width forms, invisible marks, padding. */
export function cleanInput(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .trim();
}

/** Orders `web-2` before `web-10`. */
export const compareNames = new Intl.Collator('en', { numeric: true }).compare;

/** As it was meant, when it was pasted from YAML or a shell. */
export function unquoted(text: string): string {
  return cleanInput(text).replace(/^(["'])((?:(?!\1).)*)\1$/, '$2');
}

/** As one word of a POSIX shell's command line. */
export function shellQuote(word: string): string {
  return /^[\w./:@=,-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
