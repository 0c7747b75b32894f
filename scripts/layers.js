// Checks that imports and includes run one way. docs/architecture.md explains the layers.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';
import { root } from './tools.js';

/**
 * For each folder, the others that it may use, and so those that they may use. The files at the top
 * of a tree are its entry points, and are listed as `.`.
 * @type {Record<string, Record<string, string[]>>}
 */
const LAYERS = {
  src: {
    base: [],
    options: ['base'],
    format: ['base'],
    model: ['format'],
    record: ['model', 'options'],
    read: ['model'],
    analysis: ['model'],
    export: ['read', 'analysis'],
    report: ['read', 'analysis'],
    integrations: ['record', 'export', 'report'],
    api: ['integrations'],
    cli: ['api'],
    '.': ['api'],
  },
  hal: {
    include: [],
    generated: [],
    base: ['generated'],
    protocol: ['base'],
    kfd: ['base'],
    metrics: ['base'],
    launch: ['base'],
    preload: ['base'],
    collector: ['protocol', 'kfd', 'metrics'],
    producer: ['protocol', 'include'],
    python: ['producer'],
    hip: ['producer'],
    calls: ['producer', 'preload'],
    hsa: ['calls', 'kfd'],
    roctx: ['hsa', 'preload'],
    node: ['collector', 'hip', 'hsa', 'launch'],
  },
};

/** @param {string} file From the top of its tree. */
const layerOf = (file) => (file.includes('/') ? file.split('/')[0] : '.');

/** @type {(uses: Record<string, string[]>, layer: string) => string[]} */
const below = (uses, layer) => uses[layer].flatMap((used) => [used, ...below(uses, used)]);

/** @type {(file: string, text: string) => string[]} The files of its own tree that it names. */
function usedBy(file, text) {
  if (/\.(h|cc)$/.test(file)) return text.match(/(?<=^#include ")[^"]+/gm) ?? [];
  return ts
    .preProcessFile(text, true, true)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName }) => path.join(path.dirname(file), fileName));
}

/** @param {string} project @returns {string[]} A line for each fault. */
export function layerFaults(project) {
  return Object.entries(LAYERS).flatMap(([tree, uses]) =>
    fs
      .readdirSync(path.join(project, tree), { recursive: true, encoding: 'utf8' })
      .filter((file) => /\.(c?ts|h|cc)$/.test(file))
      .flatMap((file) => {
        const layer = layerOf(file);
        if (!uses[layer]) return `${tree}/${layer} is not in the table of scripts/layers.js`;
        const allowed = [layer, ...below(uses, layer)];
        return usedBy(file, fs.readFileSync(path.join(project, tree, file), 'utf8'))
          .filter((used) => !allowed.includes(layerOf(used)))
          .map((used) => `${tree}/${file} may not use ${tree}/${used}`);
      }),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const faults = layerFaults(root);
  for (const fault of faults) console.error(fault);
  process.exitCode = Number(faults.length > 0);
}
