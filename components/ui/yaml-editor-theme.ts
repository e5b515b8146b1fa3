import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import type { Extension } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { tags } from '@lezer/highlight';

/** MUI's variables change with the colour scheme, so one theme serves light and dark. */
const palette = (name: string): string => `var(--mui-palette-${name})`;

export const yamlEditorTheme: Extension = [
  EditorView.theme({
    '&': {
      maxHeight: '60vh',
      overflow: 'hidden',
      fontSize: '0.8125rem',
      color: palette('text-primary'),
      border: `1px solid ${palette('divider')}`,
      borderRadius: 'var(--mui-shape-borderRadius)',
    },
    '&.cm-focused': { outline: `1px solid ${palette('primary-main')}`, borderColor: palette('primary-main') },
    '.cm-content': { caretColor: palette('text-primary') },
    '.cm-cursor': { borderLeftColor: palette('text-primary') },
    '.cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground': {
      background: palette('action-focus'),
    },
    '.cm-gutters': {
      color: palette('text-secondary'),
      background: palette('background-paper'),
      borderColor: palette('divider'),
    },
    '.cm-activeLine, .cm-activeLineGutter': { background: palette('action-hover') },
    '.cm-panels, .cm-button, .cm-textfield, .cm-foldPlaceholder': {
      color: palette('text-primary'),
      background: palette('background-paper'),
      borderColor: palette('divider'),
    },
    '.cm-panel.cm-search [name=close]': { color: 'inherit' },
    '.cm-tooltip': { background: palette('background-paper'), borderColor: palette('divider') },
  }),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, color: palette('primary-main') },
      { tag: tags.string, color: palette('success-main') },
      { tag: [tags.comment, tags.meta, tags.punctuation], color: palette('text-secondary') },
    ]),
  ),
];
