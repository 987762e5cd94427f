name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  ci:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/tools
      - uses: actions/cache@v4
        with:
          path: .cache/toolkits
          key: toolkits-${{ hashFiles('specs/releases.json') }}
          restore-keys: toolkits-
      - run: .ci/run
