'use client';

import { yaml } from '@codemirror/lang-yaml';
import { lintGutter, setDiagnostics, type Diagnostic } from '@codemirror/lint';
import { Annotation, Compartment, EditorState, type Text } from '@codemirror/state';
import { EditorView, lineNumbers } from '@codemirror/view';
import FormHelperText from '@mui/material/FormHelperText';
import { basicSetup, minimalSetup } from 'codemirror';
import { useEffect, useEffectEvent, useId, useRef, type ReactNode } from 'react';
import { useNonce } from './nonce';
import type { YamlProblem } from '@/lib/base/yaml';
import { yamlEditorTheme } from './yaml-editor-theme';

export interface YamlEditorProps {
  label: string;
  value: string;
  /** Read-only without it. */
  onChange?: (text: string) => void;
  /** For a whole object: with search, folding, and a mark beside each line that has a problem. */
  full?: boolean;
  problems?: YamlProblem[];
}

const fromProps = Annotation.define<true>();
const settings = new Compartment();

function diagnosticOf(doc: Text, { line, message }: YamlProblem): Diagnostic {
  const { from, to } = doc.line(Math.min(Math.max(line, 1), doc.lines));
  return { from, to, message, severity: 'error' };
}

export default function CodeMirrorYaml({
  label,
  value,
  onChange,
  full,
  problems = [],
}: YamlEditorProps): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView>(null);
  const problemsId = useId();
  const nonce = useNonce();
  const readOnly = !onChange;
  const invalid = problems.length > 0;

  const edited = useEffectEvent((text: string) => onChange?.(text));
  const initial = useEffectEvent(() => ({
    doc: value,
    cspNonce: EditorView.cspNonce.of(nonce ?? ''),
    setup: full ? [basicSetup, lintGutter()] : [minimalSetup, lineNumbers()],
  }));

  useEffect(() => {
    const { doc, cspNonce, setup } = initial();
    const reportEdits = EditorView.updateListener.of(({ transactions, state }) => {
      if (transactions.some((change) => change.docChanged && !change.annotation(fromProps)))
        edited(state.doc.toString());
    });
    const extensions = [setup, yaml(), yamlEditorTheme, cspNonce, settings.of([]), reportEdits];
    const view = new EditorView({ doc, extensions, parent: host.current ?? undefined });
    editor.current = view;
    return () => view.destroy();
  }, []);

  useEffect(() => {
    const attributes = {
      'aria-label': label,
      'aria-invalid': String(invalid),
      'aria-describedby': problemsId,
    };
    editor.current?.dispatch({
      effects: settings.reconfigure([
        EditorState.readOnly.of(readOnly),
        EditorView.contentAttributes.of({ ...attributes, tabindex: '0' }),
      ]),
    });
  }, [label, readOnly, invalid, problemsId]);

  useEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.eq(view.state.toText(value))) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: value },
      annotations: fromProps.of(true),
    });
  }, [value]);

  useEffect(() => {
    const view = editor.current;
    view?.dispatch(
      setDiagnostics(
        view.state,
        problems.map((problem) => diagnosticOf(view.state.doc, problem)),
      ),
    );
  }, [problems]);

  return (
    <div>
      {/* Escape closes the search first, and only then a dialog around it. */}
      <div ref={host} onKeyDown={(event) => event.defaultPrevented && event.stopPropagation()} />
      <div id={problemsId} aria-live="polite">
        {problems.map(({ line, message }, index) => (
          <FormHelperText key={index} error>
            Line {line}: {message}
          </FormHelperText>
        ))}
      </div>
    </div>
  );
}
