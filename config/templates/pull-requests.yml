name: Check citations

# This runs a pull request's own config, so it has a token that can only read, and hands reverify none.
on: pull_request

permissions:
  contents: read

concurrency:
  group: reverify-check-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    if: ${{ !startsWith(github.head_ref, 'reverify/') || github.event.pull_request.head.repo.full_name != github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: OWNER/reverify@main
        with:
          command: check
          changed-since: HEAD^1
          token: ""
