#!/bin/sh
':' /*
# Both a shell script and a module. Node resets signals, limits and descriptors before any
# JavaScript runs, so for `record` the shell first has them noted: see hal/launch/note.cc.
[ "$1" = record ] && eval "$(
  set -- "$(readlink -f "$0")"
  set -- "${1%/bin/halprof.js}/build/Release/halprof-launch"
  [ -x "$1" ] && exec "$1" note $$
)"
exec node "$0" "$@"
*/;
import { main } from '../dist/cli/main.js';

process.exitCode = await main(process.argv.slice(2));
