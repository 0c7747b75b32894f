// Copies conda-forge's Node, with the libraries that it needs and the licences of all of them.
import fs from 'node:fs';
import path from 'node:path';
import { run } from '../tools.js';
import { gnuTool, nodePrefix, patchelf } from './toolchain.js';

/**
 * What conda notes about a package that it has installed.
 * @typedef {object} CondaPackage
 * @property {string} name
 * @property {string} license
 * @property {string} url
 * @property {string[]} files
 * @property {string} extracted_package_dir The package as it was downloaded, in conda's cache.
 */

/** @type {(prefix: string) => CondaPackage[]} */
const packagesIn = (prefix) =>
  fs
    .readdirSync(`${prefix}/conda-meta`)
    .filter((file) => file.endsWith('.json'))
    .map((file) => JSON.parse(fs.readFileSync(`${prefix}/conda-meta/${file}`, 'utf8')));

/** @type {(packages: CondaPackage[], folder: string) => void} */
function copyLicences(packages, folder) {
  for (const { name, extracted_package_dir: source } of packages) {
    const found = [`${source}/info/licenses`, `${source}/share/licenses`].find(fs.existsSync);
    if (!found) throw new Error(`${name} has no licence in ${source}`);
    fs.cpSync(found, path.join(folder, name), { recursive: true });
  }
  const lines = packages.map(
    ({ name, license, url }) => `${name}\t${license}\t${path.basename(url)}\n`,
  );
  const title =
    'These conda-forge packages supplied ../bin and ../lib, less their debug symbols.\n';
  fs.writeFileSync(`${folder}/README.txt`, [title, '\n', ...lines].join(''));
}

/** @param {string} folder Gets `bin/node`, `lib/` and `licenses/`. */
export function copyNode(folder) {
  const prefix = nodePrefix();
  const installed = packagesIn(prefix);
  /** @type {Set<CondaPackage>} */
  const used = new Set();
  const files = new Set(['bin/node']);
  for (const file of files) {
    const owner = installed.find((each) => each.files.includes(file));
    if (!owner) continue; // A part of glibc.
    used.add(owner);
    // The installed copy has this machine's paths written into it. Links are followed, since a wheel
    // can hold none.
    const source = path.join(owner.extracted_package_dir, file);
    if (!fs.existsSync(source)) throw new Error(`${source} is gone: remove ${prefix}.recipe`);
    const copy = path.join(folder, file);
    fs.mkdirSync(path.dirname(copy), { recursive: true });
    run(gnuTool('strip'), [source, '-o', copy]);
    fs.chmodSync(copy, 0o755);
    for (const needed of run(patchelf(), ['--print-needed', copy]).match(/.+/g) ?? [])
      files.add(`lib/${needed}`);
  }
  copyLicences([...used], `${folder}/licenses`);
}
