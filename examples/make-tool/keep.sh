#!/bin/sh
set -eu

usage='usage: keep FILE'

if [ "${1-}" = --help ]; then
  echo "$usage"
elif [ $# -ne 1 ] || [ ! -f "$1" ]; then
  echo "$usage" >&2
  exit 2
elif [ -e "$1.bak" ]; then
  echo "keep: $1.bak exists" >&2
  exit 1
else
  cp -p -- "$1" "$1.bak"
fi
