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
const args = process.argv.slice(2);
const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);
const { main } =
  args[0] === 'record'
    ? require('../dist/cli/record-bundle.cjs')
    : await import('../dist/cli/main.js');

process.exitCode = await main(args);
