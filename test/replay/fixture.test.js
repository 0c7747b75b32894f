// All that is read, refused or compared without a GPU.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { replay, writeFixture } from 'halprof/hip';
import { readFixture } from '../../dist/integrations/replay/fixture.js';
import { differenceOf } from '../../dist/integrations/replay/outputs.js';
import { fixtureOf, packed } from '../support/fixtures.js';
import { halprof } from '../support/reading.js';
import { scratchPath } from '../support/scratch.js';

const LINES = [
  'kernel copy_words',
  'launch 4 2 1 64 1 1 128',
  'alloc 0 0x7f0000001000 64',
  'alloc 7 139637976735744 32',
  'pointer 0 0 16',
  'pointer 8 7 0',
];
const ALLOCS = { 0: Buffer.alloc(64), 7: Buffer.alloc(32) };
const folderOf = (manifest, args = packed(1, 2, 3)) => fixtureOf(manifest, args, ALLOCS);

function meaningOf(folder) {
  const { kernel, grid, block, sharedBytes, allocs, pointers } = readFixture(folder);
  return {
    launch: [kernel, grid, block, sharedBytes],
    allocs: allocs.map(({ id, size }) => [id, size]),
    pointers: pointers.map(({ argsOffset, alloc, offset }) => [argsOffset, alloc, offset]),
  };
}

test('manifests read the same however they were saved', () => {
  const utf16 = Buffer.from(`\ufeff${LINES.join('\r\n')}\r\n`, 'utf16le');
  const variants = {
    plain: LINES,
    windows: `\ufeff${LINES.join('\r\n')}`,
    tabs: LINES.map((line) => `\t${line.replaceAll(' ', ' \t')} \n`),
    'carriage returns': LINES.join('\r'),
    'other lines': ['# note', 'textures 0', 'constructor 1', ...LINES.map((line) => `${line} # x`)],
    'pointers first': [...LINES.slice(4), ...LINES.slice(0, 4)],
    'UTF-16': utf16,
    'UTF-16, big-endian': Buffer.from(utf16).swap16(),
  };
  for (const [name, manifest] of Object.entries(variants)) {
    const expected = {
      launch: ['copy_words', [4, 2, 1], [64, 1, 1], 128],
      allocs: [
        ['0', 64],
        ['7', 32],
      ],
      pointers: [
        [0, 0, 16],
        [8, 1, 0],
      ],
    };
    assert.deepEqual(meaningOf(folderOf(manifest)), expected, name);
  }
});

test('a bad line is refused with its file and line', () => {
  const cases = [
    [6, 'alloc 7 0x10 32', /duplicate id.*line 4/],
    [6, 'kernel other', /duplicate kernel/],
    [2, 'alloc 0 0x10 65', /size mismatch.*65.*64/],
    [2, 'alloc 0 0x10 -64', /size must be a whole number/],
    [2, 'alloc 0 here 64', /original address/],
    [6, 'alloc 9 0x10 8', /alloc-9\.bin/],
    [6, 'alloc ../x 0x10 8', /an id is made of/],
    [6, 'pointer 17 0 0', /out of range.*args\.bin/],
    [6, 'pointer 16 0 64', /out of range.*64 bytes/],
    [6, 'pointer 16 3 0', /alloc 3, and there is none/],
    [6, 'pointer 12 0 0', /overlaps the one on line 6/],
    [6, 'pointer 16 0', /expected 'pointer </],
    [6, 'pointer 18446744073709551615 0 0', /overflows/],
    [1, 'launch 4294967296 1 1 1 1 1 0', /grid x overflows/],
    [1, 'launch 1 67108864 1 1 64 1 0', /dimension y overflows/],
    [1, 'launch 1 1 1 65536 65536 1 0', /overflows the limit of 1024/],
    [1, 'launch 0 1 1 64 1 1 0', /at least 1/],
    [1, 'launch 1.5 1 1 64 1 1 0', /grid x must be a whole number/],
    [6, 'texture 16 0', /uses a texture/],
    [6, 'surface', /uses a surface/],
  ];
  for (const [index, line, cause] of cases) {
    const folder = folderOf(LINES.toSpliced(index, 1, line).join('\r\n'));
    const place = `${folder}/manifest.txt:${index + 1}: `;
    assert.throws(
      () => replay(folder, { module: 'unused' }),
      ({ name, message }) =>
        name === 'HalprofError' && message.startsWith(place) && cause.test(message),
      line,
    );
  }
});

test('the command refuses what it cannot use, on one line and with status 2', () => {
  const good = folderOf(LINES);
  const cases = [
    [[folderOf(LINES.slice(1))], /manifest\.txt: there is no kernel line/],
    [[folderOf(LINES, Buffer.alloc(0))], /args\.bin must hold 1 to 4096 bytes, and has 0/],
    [[folderOf(LINES, Buffer.alloc(4097))], /has 4097/],
    [[scratchPath('absent')], /cannot read .*manifest\.txt/],
    [[good, '--output-dir', `${good}/.`], /would overwrite the fixture/],
    [[good, '--candidate-grid', '1,1,1'], /needs --candidate/],
    [[good, '--candidate', 'b', '--candidate-grid', '1;1'], /must be X,Y,Z/],
    [[good, '--candidate', 'b', '--pairs', '0'], /pairs must be an integer from 1/],
    [[good, '--backend', 'cuda', '--timing', 'dispatch'], /time by events/],
  ];
  for (const [args, cause] of cases) {
    const { status, stdout, stderr } = halprof(['replay', ...args, '--module', 'a']);
    assert.deepEqual([status, stdout], [2, '']);
    assert.match(stderr, cause);
    assert.match(stderr, /^halprof: .*\n$/);
  }
});

test('writeFixture finds the pointers, and writes nothing that replay would refuse', () => {
  const folder = scratchPath('written');
  const allocations = [
    { address: 0x7f00_0000_1000n, data: Uint32Array.of(1, 2, 3, 4) },
    { address: 0x9000, data: Buffer.from('abc') },
  ];
  const args = packed(0x9002, 16, 0x7f00_0000_1004n, 0x9003);
  const options = { kernel: 'k', grid: [1, 2, 3], block: [4, 5, 6], args, allocations };
  const pointers = [{ argsOffset: 0, allocation: 1, offset: 3 }];
  assert.throws(() => writeFixture(folder, { ...options, pointers }), /out of range/);
  assert.equal(fs.existsSync(folder), false);
  writeFixture(folder, options);
  assert.deepEqual(meaningOf(folder).pointers, [
    [0, 1, 2],
    [16, 0, 4],
  ]);
  assert.equal(fs.readFileSync(`${folder}/alloc-1.bin`, 'utf8'), 'abc');
});

test('outputs are compared exactly, or as numbers within a tolerance', () => {
  const compare = (a, b, limit, element = 'f32') =>
    differenceOf(
      [Buffer.from(a.buffer)],
      [Buffer.from(b.buffer)],
      limit === undefined ? undefined : { limit, element },
    );
  const floats = (...values) => Float32Array.of(...Array(2000).fill(7), ...values);
  const control = floats(0, 1000, NaN, Infinity);
  assert.equal(compare(control, floats(0.0009, 1000.9, NaN, Infinity), 1e-3), undefined);
  assert.deepEqual(compare(control, floats(0, 1002, 0, 1e38), 1e-3), {
    firstOffset: 8004,
    count: 3,
  });
  assert.deepEqual(compare(floats(0), floats(-0)), { firstOffset: 8003, count: 1 });
  // 1, and the next number after it.
  for (const [element, one, step] of [
    ['f16', 0x3c00, 2 ** -10],
    ['bf16', 0x3f80, 2 ** -7],
  ]) {
    const [a, b] = [Uint16Array.of(one), Uint16Array.of(one + 1)];
    assert.equal(compare(a, b, step, element), undefined);
    assert.equal(compare(a, b, 0.99 * step, element).count, 1);
  }
  const tail = (last) => Uint8Array.of(0, 0, 0, 0, last);
  assert.deepEqual(compare(tail(1), tail(2), 5), { firstOffset: 4, count: 1 });
});
