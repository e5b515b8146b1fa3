const segments = (process.env.NODEDECK_BASE_PATH ?? '').trim().split('/').filter(Boolean);

/** The path prefix to build for, as Next wants it: empty, or with a slash in front and none behind. */
export const basePath = segments.map((segment) => `/${segment}`).join('');
