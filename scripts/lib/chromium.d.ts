/** The browser that NODEDECK_CHROMIUM names, or else one on PATH. Without either, Playwright uses its own. */
export function findChromium(): string | undefined;
