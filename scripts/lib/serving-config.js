/**
 * The part of Next's configuration that it also reads when it serves. A build carries it as its own next.config.js.
 *
 * @param {string} basePath
 * @returns {import('next').NextConfig}
 */
export function servingConfig(basePath) {
  return {
    basePath,
    poweredByHeader: false,
    // Without the image optimiser the package has no native code, so one tarball runs everywhere.
    images: { unoptimized: true },
    // A YAML edit sends two texts of up to 3 MB.
    experimental: { serverActions: { bodySizeLimit: '8mb' } },
  };
}
