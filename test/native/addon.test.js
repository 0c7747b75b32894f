import assert from 'node:assert/strict';
import { test } from 'node:test';
import { addon } from '../../dist/record/native/addon.js';

test('an addon function throws, and does not run, if an argument does not convert', () => {
  const { Backend, hip, launch, lockFile } = addon();
  const failed = /Node-API failed: .*expected/;
  const backend = new Backend(() => {});
  try {
    const first = backend.takeIds(1);
    assert.throws(() => backend.takeIds('1'), failed);
    assert.equal(backend.takeIds(1), first + 1);
    assert.throws(() => backend.listen(), failed);
    assert.throws(() => backend.appendMetadata([1]), /Node-API failed/);
  } finally {
    backend.close();
  }
  assert.throws(() => new Backend('token'), /Node-API failed/);
  assert.throws(() => lockFile(), failed);
  assert.throws(() => launch.exitNow('now'), failed);
  assert.throws(() => hip.runtime.synchronize(1, 0n), failed);
});
