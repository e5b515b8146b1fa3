import { dequal as equal } from 'dequal';
import { useState } from 'react';
import type { Codec } from '@/lib/providers/form/codec';
import { readField, type FormNode } from '@/lib/providers/form/node';
import { useDraft } from './DraftProvider';
import { useCountAsUnstored } from './unstored';

interface FieldText {
  text: string;
  /** Why the text cannot be stored. The draft keeps its last value meanwhile. */
  problem?: string;
  line?: number;
  setText: (text: string) => void;
}

type Typed = Omit<FieldText, 'setText'> & { value: unknown };

/** A field's text stays as it was typed, until another view of the draft changes its value. */
export function useFieldText(node: FormNode, codec: Codec): FieldText {
  const { onChange } = useDraft();
  const [typed, setTyped] = useState<Typed>();
  const [seen, setSeen] = useState({ value: node.value });
  if (!equal(seen.value, node.value)) {
    setSeen({ value: node.value });
    if (!equal(typed?.value, node.value)) setTyped(undefined);
  }
  useCountAsUnstored(typed?.problem !== undefined);

  function setText(text: string): void {
    const reading = readField(node, codec, text);
    setTyped({ text, value: node.value, ...reading });
    if ('value' in reading && !equal(reading.value, node.value)) onChange(node.write(reading.value));
  }

  return { ...typed, text: typed?.text ?? codec.format(node.value), setText };
}
