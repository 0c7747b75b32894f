#!/bin/sh
':' /*
# Both a shell script and a module. Node resets signals, limits and descriptors before any
# JavaScript runs, so for `record` the shell first has them noted: see hal/launch/note.cc.
[ "$1" = record ] && eval "$(
  set -- "$0"
  [ -L "$1" ] && set -- "$(readlink -f "$1")"
  set -- "${1%halprof.js}../build/Release/halprof-launch"
  [ -x "$1" ] && exec "$1" note $$
)"
set -- "$0" "$@"
# Four threads of V8's would take memory, and processor time from the program and the collector.
[ "$2" = record ] && set -- --v8-pool-size=1 "$@"
# By default each WebAssembly memory reserves 10 GB of addresses.
[ "$(ulimit -v)" = unlimited ] || set -- --disable-wasm-trap-handler "$@"
exec node "$@"
*/;
// This is CommonJS, because `record` does without the loader of ES modules (test/bench/record.js).
async function run(args) {
  if (args[0] !== 'record') {
    process.exitCode = await (await import('../dist/cli/main.js')).main(args);
    return;
  }
  // Only these flags need the live analysis, which is half of the code.
  const { main } = args.some((word) => /^--(listen|metrics|dump-above)\b/.test(word))
    ? require('../dist/cli/record-live-bundle.cjs')
    : require('../dist/cli/code-cache.cjs').loadRecordBundle();
  // All is written, and this spares Node the time to take itself apart.
  process.exit(await main(args));
}

// A command that is cut short, with nothing left to wait for, must not pass for a success.
process.exitCode = 2;
run(process.argv.slice(2));
