#!/usr/bin/env bash
# The two steps of action.yml. Inputs come through the environment, and no shell ever parses them.
set -euo pipefail

repro=(node "$GITHUB_ACTION_PATH/scripts/repro.js" run)
matrices=()
while read -r line; do [ -z "$line" ] || repro+=("$line"); done <<<"$REPRO_OPTIONS"
while read -r line; do [ -z "$line" ] || matrices+=("$line"); done <<<"$REPRO_MATRIX"
[ -z "$REPRO_CASE" ] || repro+=("--case=$REPRO_CASE")
[ "${REPRO_ALLOW_EXEC:-}" != true ] || repro+=(--allow-exec)

# GitHub does not enforce `required` on an action's inputs.
if [ ${#matrices[@]} -eq 0 ]; then
  echo '::error::The input "matrix" is empty. Give a matrix file, a folder or a bundled name.'
  exit 2
fi

case $1 in
plan)
  plan=$("${repro[@]}" --dry-run -- "${matrices[@]}")
  # The cache is named after the releases in the plan, so cases that need the same ones share it.
  releases=$({ grep -oE '[13]\.[0-9]+\.[0-9]+(-[a-z]+\.[0-9]+)?' <<<"$plan" || true; } | sort -u | cksum)
  echo "releases=${releases// /-}" >>"$GITHUB_OUTPUT"
  ;;
run)
  status=0
  "${repro[@]}" "--out=$REPRO_OUT" -- "${matrices[@]}" || status=$?
  [ "$status" -gt 1 ] || echo 'judged=true' >>"$GITHUB_OUTPUT"
  exit "$status"
  ;;
esac
