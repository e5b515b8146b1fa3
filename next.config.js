import { basePath } from './scripts/lib/base-path.js';
import { servingConfig } from './scripts/lib/serving-config.js';

const serving = servingConfig(basePath);

/** @type {import('next').NextConfig} */
const config = {
  ...serving,
  // Only to learn which files of node_modules a build needs. Its server.js is not used.
  output: 'standalone',
  env: { NODEDECK_BASE_PATH: basePath },
  agentRules: false,
  devIndicators: false,
  // `npm test` runs tsc.
  typescript: { ignoreBuildErrors: true },
  // Next checks that these exist before it reads a next.config.js.
  outputFileTracingIncludes: {
    '/*': [
      'node_modules/next/dist/compiled/webpack/*',
      'node_modules/next/dist/compiled/@babel/runtime/package.json',
    ],
  },
  outputFileTracingExcludes: {
    '*': [
      'node_modules/sharp/**',
      'node_modules/@img/**',
      'dist/web/**',
      'dist-prefixed/**',
      'test-results/**',
    ],
  },
  // Otherwise a lock file in a folder above would move the root, and the layout of the output with it.
  outputFileTracingRoot: import.meta.dirname,
  experimental: {
    ...serving.experimental,
    // The package ships no source maps, and they take much of a build's time.
    turbopackSourceMaps: process.env.NODE_ENV === 'development',
  },
};

export default config;
