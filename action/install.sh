#!/usr/bin/env bash
# Builds proofledger in the action's own checkout, and puts it on PATH for the rest of the job.
set -euo pipefail

main=$GITHUB_ACTION_PATH/dist/src/cli/main.js
if [[ ! -f $main ]]; then
  (cd "$GITHUB_ACTION_PATH" && npm run --silent build)
fi

# A script, since Git's bash on Windows makes no links.
bin=$RUNNER_TEMP/proofledger-bin
mkdir -p "$bin"
printf '#!/usr/bin/env bash\nexec node %q "$@"\n' "$main" >"$bin/proofledger"
chmod +x "$bin/proofledger"
echo "$bin" >>"$GITHUB_PATH"
