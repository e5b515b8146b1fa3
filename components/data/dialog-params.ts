import { parseAsString } from 'nuqs';

/** Opening a dialog makes a step for the Back button. Every other change of the URL replaces the current step. */
export const NEW_HISTORY_ENTRY = { history: 'push' } as const;

/** The open dialog of a page that has several, and the tab of its form. */
export const DIALOG_PARAMS = { dialog: parseAsString, tab: parseAsString };
