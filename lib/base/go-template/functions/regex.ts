/** Go's regular expressions are RE2, which never backtracks. JavaScript's can take exponential time. */
import { RE2JS, RE2JSException, type Matcher } from 're2js';
import { checkLength, UnsupportedTemplate, type Budget } from '@/lib/base/go-template/limits';
import { fixed, type Functions } from './signature';

const MAX_PATTERN_LENGTH = 1000;
/** Compiling one instruction, and running one over this many characters, against one step of a template. */
const STEPS_PER_INSTRUCTION = 10;
const CHARACTERS_PER_INSTRUCTION_STEP = 8;

function compile(pattern: string): RE2JS {
  if (pattern.length > MAX_PATTERN_LENGTH) throw new UnsupportedTemplate('a very long regular expression');
  try {
    return RE2JS.compile(pattern);
  } catch (error) {
    throw error instanceof RE2JSException
      ? new UnsupportedTemplate('a regular expression that is not valid')
      : error;
  }
}

/** Yields one matcher again and again, each time at the next match. */
function* matchesOf(pattern: string, text: string, budget: Budget): Generator<Matcher, undefined> {
  const regex = compile(pattern);
  const matcher = regex.matcher(text);
  budget.spend(regex.programSize() * STEPS_PER_INSTRUCTION);
  for (let end = -1; ; end = matcher.end()) {
    budget.spend((regex.programSize() * (text.length - end)) / CHARACTERS_PER_INSTRUCTION_STEP);
    if (!matcher.find()) return;
    // Go passes over an empty match that follows another match directly.
    if (matcher.end() > end) yield matcher;
  }
}

/** In Go `$1x` is the group named `1x`, and a group that does not exist is empty. */
function expand(replacement: string, match: Matcher): string {
  let length = 0;
  return replacement.replace(/\$(?:\$|(\w+)|\{(\w+)\})/g, (_, bare?: string, braced?: string) => {
    const name = bare ?? braced;
    if (name === undefined) return '$';
    const names = match.pattern().namedGroups();
    const index = /^(0|[1-9]\d*)$/.test(name)
      ? Number(name)
      : Object.hasOwn(names, name)
        ? names[name]
        : undefined;
    const group = (index !== undefined && index <= match.groupCount() && match.group(index)) || '';
    checkLength((length += group.length));
    return group;
  });
}

function replacing(substitute: (replacement: string, match: Matcher) => string): Functions[string] {
  return fixed(['string', 'string', 'string'], (pattern, text, replacement, budget) => {
    let [result, end] = ['', 0];
    for (const match of matchesOf(pattern, text, budget)) {
      budget.spend(replacement.length);
      result += text.slice(end, match.start()) + substitute(replacement, match);
      checkLength(result.length);
      end = match.end();
    }
    return result + text.slice(end);
  });
}

export const REGEX_FUNCTIONS: Functions = {
  regexMatch: fixed(
    ['string', 'string'],
    (pattern, text, budget) => !matchesOf(pattern, text, budget).next().done,
  ),
  regexFind: fixed(
    ['string', 'string'],
    (pattern, text, budget) => matchesOf(pattern, text, budget).next().value?.group() ?? '',
  ),
  regexReplaceAll: replacing(expand),
  regexReplaceAllLiteral: replacing((replacement) => replacement),
};
