// Our hand-made paths against FlatBuffers' own code.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { ByteBuffer } from 'flatbuffers';
import { compressChunkSync } from '../../dist/format/chunk-compression.js';
import {
  CHUNK_HEADROOM_BYTES,
  encodeChunk,
  encodeChunkInPlace,
} from '../../dist/format/chunk-encoder.js';
import { readEnvelope } from '../../dist/format/chunk-envelope.js';
import { Chunk } from '../../dist/format/generated/halprof/chunk.js';
import * as layouts from '../../dist/format/generated/layouts.js';
import { flatbuffersPrefix, root, run } from '../../scripts/tools.js';
import { randomCapture } from '../support/random-capture.js';
import { exported, readItems, withFiles } from '../support/read-items.js';
import { requirement } from '../support/requirements.js';
import { CXX } from '../support/rocm-build.js';
import { scratchPath } from '../support/scratch.js';
import { verifierProgram, verifyChunks } from '../support/verifier.js';

const { skip } = requirement(verifierProgram);
const verify = (bytes) => withFiles(bytes, ([file]) => verifyChunks(file));

const FIELDS = {
  type: 21,
  sessionId: 2n ** 63n + 1n,
  sessionKey: 2n ** 64n - 2n,
  sequence: 2 ** 40 + 3,
  processId: 2 ** 32 - 4,
  droppedRecords: 2 ** 33 + 5,
};

test('the C++ verifier accepts plain, compressed and converted chunks', { skip }, async () => {
  const { capture } = randomCapture(1, { mostRecords: 30 });
  const [header, ...chunks] = capture.parts;
  assert.equal(await verify(capture.bytes()), chunks.length);
  assert.equal(
    await verify(Buffer.concat([header, ...chunks.map(compressChunkSync)])),
    chunks.length,
  );
  const iree = await exported(capture.bytes(), 'ireeprof');
  const converted = await exported(iree, 'halprof', { compress: true });
  assert.equal(await verify(converted), (await readItems(iree)).chunks.length);
});

test('the C++ verifier rejects a bad root, identifier or vector length', { skip }, async () => {
  const { capture } = randomCapture(1);
  const [header, first, second] = capture.parts;
  const vectorLength = readEnvelope(second, second.length).payloadOffset - 4;
  for (const at of [4, 8, vectorLength]) {
    const bad = Buffer.from(second);
    bad.writeUInt32LE(1 << 20, at);
    const place = new RegExp(`rejects the chunk at byte ${header.length + first.length}`);
    await assert.rejects(verify(Buffer.concat([header, first, bad])), place);
  }
});

test("the envelope reads as flatc's accessors do", () => {
  const fields = {
    ...FIELDS,
    codec: 1,
    decodedLength: 6,
    restates: 2 ** 41 + 1,
    ireeHeader: Uint8Array.of(7, 8, 9),
    timeBounds: BigUint64Array.of(4n, 2n ** 63n),
  };
  const bytes = encodeChunk(fields, { count: 10, stride: 11, bytes: Uint8Array.of(12, 13) });
  const chunk = Chunk.getSizePrefixedRootAsChunk(new ByteBuffer(bytes));
  assert.deepEqual(readEnvelope(bytes, bytes.length), {
    ...fields,
    truncated: true,
    count: 10,
    stride: 11,
    payloadOffset: chunk.payloadArray().byteOffset,
    payloadLength: 2,
  });
  for (const name of [...Object.keys(FIELDS), 'codec', 'decodedLength', 'restates']) {
    assert.equal(BigInt(chunk[name]()), BigInt(fields[name]), name);
  }
  assert.deepEqual([chunk.timeBounds(0), chunk.timeBounds(1)], [...fields.timeBounds]);
});

test('a chunk built in place fits its headroom and equals one that is copied', () => {
  const bytes = new Uint8Array(new ArrayBuffer(CHUNK_HEADROOM_BYTES + 8), CHUNK_HEADROOM_BYTES, 5);
  const payload = { count: 1, stride: 4, bytes: bytes.fill(7) };
  assert.deepEqual(encodeChunkInPlace(FIELDS, payload), encodeChunk(FIELDS, payload));
});

test("the C++ and TypeScript layouts equal flatc's structs", { skip }, () => {
  const folder = scratchPath('flatc');
  const prefix = flatbuffersPrefix();
  run(`${prefix}/bin/flatc`, ['--cpp', '-o', folder, 'records.fbs', 'ring.fbs'], {
    cwd: `${root}/schemas`,
  });
  const checks = [];
  const same = (a, b) => checks.push(`static_assert(${a} == ${b});`);
  const schema = ['records', 'ring']
    .map((name) => fs.readFileSync(`${root}/schemas/${name}.fbs`))
    .join('');
  for (const [, name, body] of schema.matchAll(/^struct (\w+) \{\n([^}]*)\}/gm)) {
    const [ours, theirs] = [`halprof::${name}`, `flatc::${name}`];
    const layout = layouts[name.replace(/(?<=.)[A-Z]/g, '_$&').toUpperCase()];
    same(`sizeof(${ours})`, `sizeof(${theirs})`);
    if (layout) same(layout.size, `sizeof(${theirs})`);
    [...body.matchAll(/^ {2}(\w+):/gm)].forEach(([, field], index) => {
      same(`offsetof(${ours}, ${field})`, `offsetof(${theirs}, ${field}_)`);
      same(`sizeof(${ours}::${field})`, `sizeof(${theirs}::${field}_)`);
      if (layout) same(layout.fields[index].offset, `offsetof(${theirs}, ${field}_)`);
    });
  }
  assert.ok(checks.length > 900, `only ${checks.length} checks`);
  const includes =
    '#include "hal/generated/records.h"\n#define halprof flatc\n#include "ring_generated.h"\n#undef halprof\n';
  const flags = ['-std=c++17', '-fsyntax-only', '-fno-access-control', '-w', '-x', 'c++', '-'];
  run(CXX, [`-I${root}`, `-I${folder}`, `-I${prefix}/include`, ...flags], {
    input: includes + checks.join('\n'),
  });
});
