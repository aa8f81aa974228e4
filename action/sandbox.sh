#!/usr/bin/env bash
# Installs bubblewrap where that can be done. A job in a container may have no sudo, no apt-get and no say over the kernel.
set -uo pipefail

as_root() {
  if command -v sudo >/dev/null; then sudo -n "$@"; else "$@"; fi
}

command -v bwrap >/dev/null || { as_root apt-get update -qq && as_root apt-get install -qq bubblewrap; }
# Ubuntu forbids the user namespaces that bubblewrap needs.
as_root sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0

bwrap --unshare-all --ro-bind / / true ||
  echo '::warning::bubblewrap does not work in this job, so cases run with their files and network not confined.'
