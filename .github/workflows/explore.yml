name: Explore

on:
  schedule:
    - cron: '43 2 * * 6'
  workflow_dispatch:
    inputs:
      versions:
        description: The path to search, or one release
        default: 3.5.37 3.6.18 3.7.5
      budget:
        description: How long each of the jobs searches, at most 2h
        default: 30m

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  search:
    runs-on: ubuntu-latest
    timeout-minutes: 150
    strategy:
      fail-fast: false
      matrix:
        share: [1, 2, 3, 4, 5, 6]
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-node@v7
        with: { node-version: 24, cache: npm }
      - name: Search, with a seed that no other job or week has
        env:
          VERSIONS: ${{ inputs.versions || '3.5.37 3.6.18 3.7.5' }}
          BUDGET: ${{ inputs.budget || '30m' }}
          SEED: ${{ github.run_number }}${{ matrix.share }}
        run: |
          read -ra versions <<<"$VERSIONS"
          npm run -s repro -- explore "--budget=$BUDGET" "--seed=$SEED" --out=search -- "${versions[@]}"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: search-${{ matrix.share }}
          path: search
          include-hidden-files: true
          overwrite: true

  report:
    needs: search
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      - uses: actions/setup-node@v7
        with: { node-version: 24, cache: npm }
      - uses: actions/download-artifact@v8
        with: { pattern: search-*, path: searches }
      - name: Merge the searches
        run: |
          npm run -s repro -- report searches --out merged

          # A job that died before it left its results must not pass for a search that found nothing.
          if [ "$(find searches -name results.json | wc -l)" -ne 6 ]; then
            echo '::error::Not every job left its results. The report lacks their searches.'
            exit 1
          fi
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with: { name: report, path: merged, include-hidden-files: true, overwrite: true }
