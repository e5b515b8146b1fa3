'use client';

import { useState, type ReactNode } from 'react';
import type { Schema } from '@/lib/kube/schema';
import { rootNode } from '@/lib/providers/form/node';
import { helpOf } from '@/lib/providers/form/wording';
import { checkAgainstSchema } from '@/lib/providers/schema-check';
import { DraftProvider } from './DraftProvider';
import { SchemaControl } from './SchemaField';

interface Props {
  label: string;
  schema: Schema;
  value: unknown;
  onChange: (value: unknown) => void;
  /** How many fields hold text that cannot be stored yet. */
  onProblemsChange: (count: number) => void;
}

/** A form for a value of any structural schema, be it one number or a whole spec. */
export function SchemaForm({ label, schema, value, ...draft }: Props): ReactNode {
  const [original] = useState(value);
  const node = rootNode(schema, value, original);
  return (
    <DraftProvider {...draft} errors={checkAgainstSchema(schema, value)}>
      <SchemaControl node={node} label={label} help={helpOf(node)} />
    </DraftProvider>
  );
}
