// The files of a rotated capture: `run.halprof`, then `run.1.halprof` and so on.
import fs from 'node:fs';
import path from 'node:path';

export function partPath(first: string, part: number): string {
  const { dir, name, ext } = path.parse(first);
  return part === 0 ? first : path.join(dir, `${name}.${part}${ext}`);
}

/** The paths of the parts after the first that exist now. */
export function laterParts(first: string): string[] {
  const { dir, name } = path.parse(path.resolve(first));
  return (fs.existsSync(dir) ? fs.readdirSync(dir) : []).flatMap((entry) => {
    const part = parseInt(entry.slice(name.length + 1), 10);
    return part > 0 && entry === path.basename(partPath(first, part)) ? path.join(dir, entry) : [];
  });
}
