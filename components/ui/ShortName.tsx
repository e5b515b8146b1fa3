import type { CSSProperties, ReactNode } from 'react';

/** Generated names differ at their end. */
const TAIL = 7;

const WHOLE: CSSProperties = {
  display: 'inline-flex',
  maxWidth: '100%',
  whiteSpace: 'pre',
  verticalAlign: 'bottom',
};
const HEAD: CSSProperties = { overflow: 'hidden', textOverflow: 'ellipsis' };

/** A name that loses its middle where there is no room for all of it. A link around it needs an `aria-label`. */
export function ShortName({ name }: { name: string }): ReactNode {
  return (
    <span title={name} style={WHOLE}>
      <span style={HEAD}>{name.slice(0, -TAIL)}</span>
      <span>{name.slice(-TAIL)}</span>
    </span>
  );
}

/** For what holds a `ShortName` in a table, whose columns would otherwise grow with it. */
export const SHORTENED = {
  display: 'inline-block',
  verticalAlign: 'bottom',
  maxWidth: 'max(26vw - 170px, 150px)',
};
