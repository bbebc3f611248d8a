// Bundles src/ into dist/. Loading a few files in place of hundreds is most of a short run's time.
import { chmodSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { sourceDigest } from './source-digest.mjs';

// We replace gray-matter's engines, so the YAML library behind them would be loaded for nothing.
const withoutJsYaml = {
  name: 'without-js-yaml',
  setup(bundler) {
    bundler.onLoad({ filter: /gray-matter[\\/]lib[\\/]engines\.js$/ }, () => ({ contents: 'module.exports = {};' }));
  },
};

const ENTRIES = {
  cli: 'src/cli/main.ts',
  action: 'src/action/main.ts',
  index: 'src/index.ts',
  helper: 'src/verify/helper.ts',
};

const options = {
  outdir: 'dist',
  bundle: true,
  splitting: true,
  // Names stay, for stack traces.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  format: 'esm',
  platform: 'node',
  target: 'node26',
  external: ['web-tree-sitter', 'octokit', 'node-cron', '@actions/core'],
  define: { SOURCE_DIGEST: sourceDigest(), __filename: 'import.meta.filename' },
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);",
  },
  // This build of yaml does not read the environment for each token.
  alias: { yaml: './node_modules/yaml/browser/index.js' },
  plugins: [withoutJsYaml],
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
// Built together, they would share code, and each would load twice as many files.
for (const [name, file] of Object.entries(ENTRIES)) await build({ ...options, entryPoints: { [name]: file } });
chmodSync('dist/cli.js', 0o755);
