/** Sprig's version constraints. They differ from npm's ranges in their syntax, and in how they treat pre-releases. */
import { parse, type SemVer } from 'semver';
import { UnsupportedTemplate } from '@/lib/base/go-template/limits';
import { Struct, type Value } from '@/lib/base/go-template/values';
import { fixed, type Functions } from './signature';

const MAX_LENGTH = 256;
const VERSION = /^v?(\d+)(?:\.(?:(\d+)|[xX*]))?(?:\.(?:(\d+)|[xX*]))?([-+].+)?$/;

interface PartialVersion {
  /** With zeros for the parts that are left out. */
  version: SemVer;
  /** How many of the three parts are given. */
  given: number;
}

function parseVersion(text: string): PartialVersion {
  const [, major, minor, patch, suffix = ''] = VERSION.exec(text) ?? [];
  const version = parse(`${major}.${minor ?? 0}.${patch ?? 0}${suffix}`);
  if (!version) throw new UnsupportedTemplate('a version that is not written as 1.2.3');
  return { version, given: [major, minor, patch].filter(Boolean).length };
}

const partsOf = ({ major, minor, patch }: SemVer): number[] => [major, minor, patch];

function meets(version: SemVer, operator: string, { version: bound, given }: PartialVersion): boolean {
  const order = version.compare(bound);
  const shares = (parts: number): boolean =>
    partsOf(bound).every((part, index) => index >= parts || part === partsOf(version)[index]);
  // `1.30` stands for all of its patch releases.
  const isWithin = given < 3 ? shares(given) : order === 0;
  switch (operator) {
    case '<':
      return order < 0;
    case '>=':
      return order >= 0;
    case '>':
      return order > 0 && !isWithin;
    case '<=':
      return order < 0 || isWithin;
    case '!=':
      return !isWithin || (order !== 0 && bound.prerelease.length > 0);
    case '':
    case '=':
      return order >= 0 && isWithin;
    case '~':
      return order >= 0 && shares(Math.min(given, 2));
    case '^':
      return order >= 0 && shares(Math.min(given, partsOf(bound).findIndex(Boolean) + 1 || 3));
    default:
      throw new UnsupportedTemplate(`the version constraint ${operator}`);
  }
}

function meetsAll(constraints: string, version: SemVer): boolean {
  const plain = constraints.replace(/(\S+)\s+-\s+(\S+)/g, '>=$1 <=$2');
  const bounds = [...plain.matchAll(/([<>=!~^]*)\s*([^\s,<>=!~^]+)/g)].map(
    ([, operator = '', text = '']) => ({
      operator,
      bound: parseVersion(text),
    }),
  );
  if (bounds.length === 0) throw new UnsupportedTemplate('an empty version constraint');
  const takesPrereleases = bounds.some(({ bound }) => bound.version.prerelease.length > 0);
  if (version.prerelease.length > 0 && !takesPrereleases) return false;
  return bounds.every(({ operator, bound }) => meets(version, operator, bound));
}

export const VERSION_FUNCTIONS: Functions = {
  semverCompare: fixed(['string', 'string'], (constraints, text, budget) => {
    if (constraints.length > MAX_LENGTH) throw new UnsupportedTemplate('a very long version constraint');
    budget.spend(constraints.length);
    return constraints.split('||').some((each) => meetsAll(each, parseVersion(text).version));
  }),
  semver: fixed(['string'], (text) => {
    const { major, minor, patch, prerelease, build } = parseVersion(text).version;
    const numbers = { Major: BigInt(major), Minor: BigInt(minor), Patch: BigInt(patch) };
    return new Struct(
      Object.entries<Value>({ ...numbers, Prerelease: prerelease.join('.'), Metadata: build.join('.') }),
    );
  }),
};
