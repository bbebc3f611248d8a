name: Verify sources

on:
  schedule:
    # Off the hour: GitHub delays or drops runs at minute 0.
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      note:
        description: A note's file, folder or id. Leave it empty for all notes.
        required: false
  # These act on a ticked box at once. They run this file from the default branch, and check out nothing else.
  pull_request_target:
    types: [edited]
  issues:
    types: [edited]

permissions: {}

jobs:
  reverify:
    if: >-
      github.event_name == 'schedule' || github.event_name == 'workflow_dispatch' ||
      (github.event.pull_request.head.repo.full_name == github.repository &&
      startsWith(github.event.pull_request.head.ref, 'reverify/stale/') &&
      contains(github.event.pull_request.body, '- [x]')) ||
      (contains(github.event.issue.labels.*.name, 'reverify') && contains(github.event.issue.body, '- [x]'))
    runs-on: ubuntu-latest
    timeout-minutes: 60
    concurrency:
      group: reverify
      cancel-in-progress: false
    permissions:
      contents: write
      issues: write
      pull-requests: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: ${{ github.event.repository.default_branch }}
          persist-credentials: false
      - uses: ./
        with:
          note: ${{ inputs.note }}
