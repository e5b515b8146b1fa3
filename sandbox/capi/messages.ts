// The wording that Cluster API's conditions have in common.

/** "a", "a, b", "a, b, c, ... (2 more)". */
export function namesOf(names: string[]): string {
  const more = names.length > 3 ? `, ... (${names.length - 3} more)` : '';
  return names.toSorted().slice(0, 3).join(', ') + more;
}

const listOf = (noun: string, names: string[]): string =>
  `${noun}${names.length > 1 ? 's' : ''} ${namesOf(names)}`;

export const bullets = (lines: string[]): string => lines.map((line) => `* ${line}`).join('\n');

/** A message under its subject: on one line, or indented when it is a list itself. */
export const labelled = (subject: string, message = ''): string =>
  message.startsWith('* ') ? `${subject}:\n${message.replace(/^/gm, '  ')}` : `${subject}: ${message}`;

/** One bullet for each distinct message, naming all that have it. */
export function grouped(noun: string, entries: { name: string; message?: string }[]): string {
  const names = new Map<string | undefined, string[]>();
  for (const { name, message } of entries) names.set(message, [...(names.get(message) ?? []), name]);
  return bullets([...names].map(([message, sharing]) => labelled(listOf(noun, sharing), message)).sort());
}
