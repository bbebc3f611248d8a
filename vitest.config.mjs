import { defineConfig } from 'vitest/config';
import { sourceDigest } from './scripts/source-digest.mjs';

export default defineConfig({
  define: { SOURCE_DIGEST: sourceDigest() },
  test: {
    include: ['tests/**/*.test.mjs'],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxConcurrency: 3,
    maxWorkers: '100%',
  },
});
