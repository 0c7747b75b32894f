import assert from 'node:assert/strict';
import { test } from 'node:test';
import zlib from 'node:zlib';
import { addon } from '../../dist/record/native/addon.js';
import { seededRandom } from '../support/random.js';

const { crc32 } = addon();
const skip = !crc32 && 'this processor has no carry-less multiply';

test("the addon's CRC is zlib's at every length and alignment", { skip }, () => {
  const random = seededRandom(1);
  const bytes = Uint8Array.from({ length: 1 << 20 }, () => 256 * random());
  for (const length of [...Array(600).keys(), bytes.length - 16]) {
    const piece = bytes.subarray(length % 17, (length % 17) + length);
    const earlier = Math.floor(2 ** 32 * random());
    assert.equal(crc32(piece, earlier), zlib.crc32(piece, earlier), `${length} bytes`);
  }
});
