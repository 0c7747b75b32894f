import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

let folder;
let count = 0;

/** A path that does not exist yet, in a folder that is removed when the test process exits. */
export function scratchPath(name = 'capture.halprof') {
  if (!folder) {
    folder = fs.mkdtempSync(path.join(os.tmpdir(), 'halprof-test-'));
    process.on('exit', () => fs.rmSync(folder, { recursive: true, force: true }));
  }
  return path.join(folder, `${++count}-${name}`);
}
