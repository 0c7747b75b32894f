#!/usr/bin/env bash
# Usage: caching-compiler.sh CACHE COMPILER ARGUMENT...
# Each install builds the native code. This lets a later one reuse an earlier one's object file, when
# the flags and the preprocessed source are the same. CACHE/asked lists the folders that compiled.
set -euo pipefail
cache=$1
shift
[[ " $* " == *" -c "* ]] || exec "$@"
pwd -P >>"$cache/asked"

flags=()
while (($#)); do
  if [[ $1 == -o ]]; then
    object=$2
    shift
  else
    flags+=("$1")
  fi
  shift
done

# Where headers are found is left out, as it differs between installs and shows in their text anyway.
# Preprocessing also writes the dependency file that make expects.
key=$({ echo "${flags[@]/#-I*/}" && "${flags[@]}" -E -P -MT "$object"; } | sha256sum | cut -c1-32)
[[ -f $cache/$key ]] || "${flags[@]}" -MT "$object" -o "$cache/$key"
cp "$cache/$key" "$object"
