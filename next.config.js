import { basePath } from './scripts/lib/base-path.js';

/** @type {import('next').NextConfig} */
const config = {
  output: 'standalone',
  basePath,
  env: { NODEDECK_BASE_PATH: basePath },
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  // `npm test` runs tsc.
  typescript: { ignoreBuildErrors: true },
  // Without the image optimiser the package has no native code, so one tarball runs everywhere.
  images: { unoptimized: true },
  outputFileTracingExcludes: {
    '*': [
      'node_modules/sharp/**',
      'node_modules/@img/**',
      'dist/web/**',
      'dist-prefixed/**',
      'test-results/**',
    ],
  },
  // Kubeconfigs and exec plugins may lie anywhere, which the tracer takes as a need for the whole project.
  // scripts/lib/build.js leaves that out again.
  turbopack: { ignoreIssue: [{ path: 'server/**', title: /filesystem access/i }] },
  // Otherwise a lock file in a folder above would move the root, and the layout of the output with it.
  outputFileTracingRoot: import.meta.dirname,
  experimental: {
    // The package ships no source maps, and they take much of a build's time.
    turbopackSourceMaps: process.env.NODE_ENV === 'development',
    // A YAML edit sends two texts of up to 3 MB.
    serverActions: { bodySizeLimit: '8mb' },
  },
};

export default config;
