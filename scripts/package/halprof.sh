#!/bin/sh
# The `halprof` command of the archive and the wheel. It runs the Node that came with it, and needs
# nothing on PATH. As bin/halprof.js does, it first has the state of a `record` noted.
halprof_home=$0
[ -L "$0" ] && halprof_home=$(command -p readlink -f "$0")
case $halprof_home in
  /*) ;;
  *) halprof_home=./$halprof_home ;;
esac
halprof_home=${halprof_home%/*}/../libexec/halprof
[ "$1" = record ] && eval "$(exec "$halprof_home/build/Release/halprof-launch" note $$)"
exec "$halprof_home/node/bin/node" "$halprof_home/bin/halprof.js" "$@"
