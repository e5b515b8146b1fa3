'use client';

import Link, { type LinkProps } from '@mui/material/Link';
import NextLink from 'next/link';
import type { ReactNode } from 'react';

/** A link to a page of the console. Lists hold hundreds, so none is fetched ahead. */
export function PageLink(props: LinkProps & { href: string }): ReactNode {
  return <Link component={NextLink} prefetch={false} {...props} />;
}
