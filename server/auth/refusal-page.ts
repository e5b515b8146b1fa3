import type { Refusal } from './access';

const HEADINGS = { 401: 'Nodedeck needs its launch token', 403: 'Nodedeck refused this request' };

/** Needs no escaping, because a refusal's message is fixed and repeats nothing from the request. */
export function refusalPage({ status, message }: Refusal, nonce: string): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${HEADINGS[status]}</title>
<style nonce="${nonce}">main { font: 1rem/1.5 system-ui, sans-serif; max-width: 36rem; margin: 20vh auto; padding: 1rem }</style>
<main>
<h1>${HEADINGS[status]}</h1>
<p>${message}</p>
</main>
</html>
`;
}
