#!/usr/bin/env bash
# The run and gate stages of the action. Inputs arrive as variables, and never as part of a script.
set -euo pipefail

# The runner obeys commands in a job's output, and some of that output is written by the release.
guarded() {
  local token status=0
  token=$(node --print 'crypto.randomUUID()')
  echo "::stop-commands::$token"
  proofledger "$@" 2>&1 || status=$?
  echo "::$token::"
  return "$status"
}

run_cases() {
  local job
  mkdir -p ledgers
  job=$(mktemp -d ledgers/job-XXXXXXXXXX)
  proofledger key show >"$job/key.pub" || return
  guarded run release.tgz --ledger "$job/ledger" \
    ${INPUT_HOST:+"--host=$INPUT_HOST"} ${INPUT_SHARD:+"--shard=$INPUT_SHARD"}
}

gate_release() {
  local records merged sources=() judged status=0
  merged=$(mktemp -d "$RUNNER_TEMP/merged-XXXXXXXXXX")
  judged=(release.tgz --ledger "$merged")
  [[ $INPUT_ADVISORY == false ]] || judged+=(--advisory)

  for records in ledgers/*/ledger/records; do
    [[ -d $records ]] || refuse 'There is no ledger below ledgers/. Download the artifacts of the run stage first.'
    sources+=("${records%/records}")
    # With no secret, each job signed with a key that it made for itself.
    [[ $INPUT_ADVISORY == false ]] || sources+=(--trust "${records%/ledger/records}/key.pub")
  done
  guarded merge --ledger "$merged" "${sources[@]}"

  guarded gate "${judged[@]}" || status=$?
  ((status < 2)) || return "$status"
  proofledger report "${judged[@]}" --format md >>"$GITHUB_STEP_SUMMARY"
  proofledger report "${judged[@]}" --format github
  # A release that fails is exported too, and its page says why.
  [[ $INPUT_ADVISORY == true ]] || guarded export "${judged[@]}" --out proof.tgz || status=$?
  return "$status"
}

refuse() {
  echo "::error::$1"
  exit 2
}

[[ $INPUT_ADVISORY == true || $INPUT_ADVISORY == false ]] || refuse 'The input advisory must be true or false.'

case $INPUT_STAGE in
  run) run_cases ;;
  gate) gate_release ;;
  all)
    # A failed case is for the gate to weigh, since a waiver may cover it.
    run_cases || (($? == 1)) || exit 2
    gate_release
    ;;
  *) refuse 'The input stage must be all, pack, run, gate or install.' ;;
esac
