#!/usr/bin/env bash
# Sourced by each check. `scripts/check-deploy` gives them $work, a scratch folder with a copy of
# deploy/ and new secrets in it.
set -euo pipefail
shopt -s inherit_errexit
work=${work:?run scripts/check-deploy}

pass() { echo "ok: $*"; }

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect CLAIM COMMAND... shows the command's output only if it fails.
expect() {
  "${@:2}" >"$work/output" 2>&1 || fail "$1"$'\n'"$(<"$work/output")"
  pass "$1"
}

# expect_refusal CLAIM REASON COMMAND... wants the command to fail, and for that reason.
expect_refusal() {
  if "${@:3}" >"$work/output" 2>&1 || ! grep -qE -- "$2" "$work/output"; then
    fail "$1"$'\n'"$(<"$work/output")"
  fi
  pass "$1"
}

# eventually COMMAND... tries until the command succeeds.
eventually() {
  local deadline=$((SECONDS + 120))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

# render FOLDER... prints the objects of some kustomizations under deploy/, as one JSON array.
render() {
  local folder
  for folder in "$@"; do
    kubectl kustomize "$work/deploy/$folder"
    echo ---
  done | yq --slurp 'map(values)'
}

render_all() {
  render kubernetes secrets kubernetes/jobs/{restore,toolbox,train} >"$work/objects.json"
}

# ask FILTER [OPTION...] runs jq on what render_all rendered, with the functions of objects.jq.
ask() { jq -L deploy/check -cr "${@:2}" "include \"objects\"; $1" "$work/objects.json"; }
