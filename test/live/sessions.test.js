import assert from 'node:assert/strict';
import { test } from 'node:test';
import { LiveSession } from '../../dist/model/live-session.js';

test('a session that has ended leaves none of its devices behind', () => {
  const live = new LiveSession();
  const payload = { count: 0, stride: 0, bytes: new Uint8Array() };
  const { process } = live.note({
    type: 'queues',
    sequence: 1,
    processId: 1,
    droppedRecords: 0,
    payload,
  });
  live.scopes.device(process.session, 0);
  assert.equal(live.scopes.devices.length, 1);
  live.end();
  assert.deepEqual([live.scopes.devices, live.scopes.sessions.size], [[], 0]);
});
