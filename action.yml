name: reverify
description: Compares the code that notes cite with its latest version, and opens pull requests that renew or mark them.
branding:
  icon: check-circle
  color: green

inputs:
  token:
    description: May write contents, pull requests and issues. It goes only to this repository's forge.
    default: ${{ github.token }}
  config:
    description: The settings file. Default is reverify.yml, else config/reverify.yml.
    default: ""
  note:
    description: A note's file, folder or id, one on each line. Default is all notes.
    default: ""
  dry-run:
    description: Print the plan and write nothing.
    default: "false"
  command:
    description: '"run" publishes. "check" only reports, and fails if a note is stale or blocked.'
    default: run
  changed-since:
    description: With "check", only the notes that differ from this commit.
    default: ""
  shard:
    description: With "check", fetch only the i-th of n shares of the repositories, written i/n.
    default: ""
  reports:
    description: A folder of the shards' reports, to take the findings from.
    default: ""
  working-directory:
    description: The folder that the config's paths start from.
    default: .

outputs:
  verified:
    description: How many notes were verified.
    value: ${{ steps.reverify.outputs.verified }}
  stale:
    description: How many notes are stale.
    value: ${{ steps.reverify.outputs.stale }}
  blocked:
    description: How many notes are blocked.
    value: ${{ steps.reverify.outputs.blocked }}
  skipped:
    description: How many notes were skipped.
    value: ${{ steps.reverify.outputs.skipped }}
  report:
    description: The path of the JSON report.
    value: ${{ steps.reverify.outputs.report }}
  pull-requests:
    description: The numbers of the pull requests that were opened or rewritten, as a JSON array.
    value: ${{ steps.reverify.outputs.pull-requests }}

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 26
        package-manager-cache: false
    - name: Build reverify
      shell: bash
      working-directory: ${{ github.action_path }}
      run: npm ci --ignore-scripts --no-audit --no-fund --loglevel=error && node scripts/build.mjs
    # An entry cannot be overwritten, so each run saves its own and restores the newest.
    - id: cache
      if: inputs.reports == ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/reverify-state
        key: reverify-[${{ inputs.shard }}]-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: reverify-[${{ inputs.shard }}]-
    # Inputs go through the environment, where no shell reads them.
    - id: reverify
      name: Verify
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/dist/action.js"
      env:
        INPUT_TOKEN: ${{ inputs.token }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_NOTE: ${{ inputs.note }}
        INPUT_DRY_RUN: ${{ inputs.dry-run }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_CHANGED_SINCE: ${{ inputs.changed-since }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_REPORTS: ${{ inputs.reports }}
    - if: always() && steps.reverify.outputs.cacheable == 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/reverify-state
        key: ${{ steps.cache.outputs.cache-primary-key }}
