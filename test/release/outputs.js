// What was asked of the release about its captures, and is asked again of today's build.
import path from 'node:path';
import { start } from '../support/recording.js';

export const CAPTURES = path.join(import.meta.dirname, 'captures');
export const OUTPUTS = path.join(import.meta.dirname, 'outputs');

const ROTATED = 'rotated.2.halprof rotated.halprof rotated.1.halprof';

/** For each file of outputs/: the exit status, and the command line that printed it. */
export const COMMANDS = {
  'sdk.json': [0, 'summary --json --strict sdk.halprof'],
  'sdk.csv': [0, 'export --format csv -o - sdk.halprof'],
  'selected.json': [
    0,
    'summary --json --name *gemm* --device 1 --from 0ms --to 9s --by device sdk.halprof',
  ],
  'compressed.json': [0, 'summary --json compressed.halprof'],
  'rotated.json': [0, `summary --json ${ROTATED}`],
  'rotated.csv': [0, `export --format csv -o - ${ROTATED}`],
  'part.json': [0, 'summary --json rotated.1.halprof'],
  'flight.json': [0, 'summary --json flight.halprof'],
  'drops.json': [1, 'summary --json --strict drops.halprof'],
  'hip.json': [0, 'summary --json hip.halprof'],
  'hip.csv': [0, 'export --format csv -o - --name *relu* hip.halprof'],
  'timer.json': [0, 'summary --json timer.halprof'],
  'timer.csv': [0, 'export --format csv -o - timer.halprof'],
  'counters.json': [0, 'summary --json counters.halprof'],
  'merged.json': [
    0,
    'summary --json --by process c.halprof filtered.halprof worker.halprof onnxruntime.halprof',
  ],
  'slower.diff.json': [1, 'diff --json --fail-above 5 sdk.halprof compressed.halprof'],
  'unrelated.diff.json': [0, 'diff --json drops.halprof hip.halprof'],
};

/** Resolves with `{ status, stdout, stderr }`. */
export const outputOf = (checkout, line) =>
  start(process.execPath, [`${checkout}/bin/halprof.js`, ...line.split(' ')], { cwd: CAPTURES })
    .ended;

/** Every record of a capture, by type, as JSON can hold it. */
export async function recordsIn(openCapture, file) {
  const capture = await openCapture(file);
  const byType = {};
  for await (const { type, records } of capture.chunks()) (byType[type] ??= []).push(...records);
  await capture.close();
  const plain = (_, value) =>
    typeof value === 'bigint'
      ? `${value}n`
      : ArrayBuffer.isView(value) || value?.type === 'Buffer'
        ? Array.from(value.data ?? value)
        : value;
  return JSON.parse(JSON.stringify(byType, plain));
}
