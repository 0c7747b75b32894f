import fs from 'node:fs';
import path from 'node:path';
import { attempt } from '../../base/errors.js';
import { addon } from '../native/addon.js';

const NAME = /^halprof-\w{6}$/;
/** No file of a user's has this name, so no folder of theirs is taken for ours. */
const LOCK = '.removed-by-halprof-once-unlocked';

/** Removes this user's folders whose owner was killed. */
function sweep(parent: string): void {
  const removeIfUnlocked = (folder: string): void => {
    const status = fs.lstatSync(folder);
    if (!status.isDirectory() || status.uid !== process.geteuid?.()) return;
    const fd = fs.openSync(path.join(folder, LOCK), 'r+');
    if (addon().lockFile(fd) === 'locked') attempt(() => fs.rmSync(folder, { recursive: true }));
    fs.closeSync(fd);
  };
  for (const name of attempt(() => fs.readdirSync(parent)) ?? []) {
    if (NAME.test(name)) attempt(() => removeIfUnlocked(path.join(parent, name)));
  }
}

/** A new folder of mode 0700. If its process is killed, the next one made beside it removes it. */
export class TemporaryFolder {
  readonly path: string;
  #lock: number | undefined;

  constructor(parent: string) {
    sweep(parent);
    this.path = fs.mkdtempSync(path.join(parent, 'halprof-'));
    try {
      // The lock gets its name only once it is held.
      const unnamed = path.join(this.path, `${LOCK}.new`);
      this.#lock = fs.openSync(unnamed, 'wx', 0o600);
      addon().lockFile(this.#lock);
      fs.renameSync(unnamed, path.join(this.path, LOCK));
    } catch (error) {
      this.remove();
      throw error;
    }
  }

  remove(): void {
    fs.rmSync(this.path, { recursive: true, force: true });
    if (this.#lock !== undefined) fs.closeSync(this.#lock);
    this.#lock = undefined;
  }
}
