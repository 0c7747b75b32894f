#!/bin/sh
# The `halprof` command of the archive and the wheel. It runs the Node that came with it, and needs
# nothing on PATH. As bin/halprof.js does, it has the state of a `record` noted, and picks Node's flags.
halprof_home=$0
[ -L "$0" ] && halprof_home=$(command -p readlink -f "$0")
case $halprof_home in
  /*) ;;
  *) halprof_home=./$halprof_home ;;
esac
halprof_home=${halprof_home%/*}/../libexec/halprof
[ "$1" = record ] && eval "$(exec "$halprof_home/build/Release/halprof-launch" note $$)"
set -- "$halprof_home/bin/halprof.js" "$@"
[ "$2" = record ] && set -- --v8-pool-size=1 "$@"
[ "$(ulimit -v)" = unlimited ] || set -- --disable-wasm-trap-handler "$@"
exec "$halprof_home/node/bin/node" "$@"
