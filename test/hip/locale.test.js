import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { root, run } from '../../scripts/tools.js';
import { CXX } from '../support/rocm-build.js';
import { scratchPath } from '../support/scratch.js';

const BASE_LOCALE = '/usr/lib/locale/C.utf8';

/** A gettext catalogue with one message. */
function catalogue(original, translation) {
  const [lengthsAt, textAt] = [28, 44];
  const header = [0x950412de, 0, 1, lengthsAt, lengthsAt + 8, 0, 0];
  const spans = [original.length, textAt, translation.length, textAt + original.length + 1];
  const words = Buffer.from(Uint32Array.from([...header, ...spans]).buffer);
  return Buffer.concat([words, Buffer.from(`${original}\0${translation}\0`)]);
}

const skip =
  (!fs.existsSync(BASE_LOCALE) && `there is no ${BASE_LOCALE}`) ||
  (/libamdhip64/.test(run('/sbin/ldconfig', ['-p'])) && 'HIP is installed on this system');

test('the search for HIP passes over absent libraries in a translated locale', { skip }, () => {
  const folder = scratchPath('locale');
  fs.cpSync(BASE_LOCALE, path.join(folder, 'de_DE.UTF-8'), { recursive: true });
  fs.mkdirSync(path.join(folder, 'de/LC_MESSAGES'), { recursive: true });
  fs.writeFileSync(
    path.join(folder, 'de/LC_MESSAGES/libc.mo'),
    catalogue('cannot open shared object file', 'Datei fehlt'),
  );
  const program = path.join(folder, 'load_api');
  const sources = ['test/hip/load_api.cc', 'hal/hip/api.cc', 'hal/base/status.cc'];
  const flags = ['-std=c++17', '-Wall', '-Wextra', '-Werror', '-Ihal'];
  run(CXX, [...flags, ...sources, '-o', program, '-ldl'], { cwd: root });
  const env = { LOCPATH: folder, LC_ALL: 'de_DE.UTF-8', ROCM_PATH: folder };
  const load = () => run(program, [folder], { env }).split('\n');

  const [translated, absent] = load();
  assert.match(translated, /^libabsent.so: Datei fehlt/);
  assert.match(absent, /^libamdhip64.so was not found/);

  // The last place that is searched holds a broken library, which is named.
  fs.mkdirSync(path.join(folder, 'lib'));
  fs.writeFileSync(path.join(folder, 'lib/libamdhip64.so'), 'not a library');
  assert.match(load()[1], /\/lib\/libamdhip64.so does not load/);
});
