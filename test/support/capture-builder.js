// Writes small synthetic captures:
//
//   const capture = new CaptureBuilder();
//   const session = capture.session({ hostName: 'node1' });
//   session.add('executable-functions', [{ executableId: 1n, functionOrdinal: 0, name: 'k' }]);
//   session.add('dispatch-events', [{ executableId: 1n, functionOrdinal: 0, startTick: 5n, ... }]);
//   session.end();
//   const path = capture.write();
//
// Records are those of src/format/generated/records.ts; fields left out are zero or absent.
import fs from 'node:fs';
import { encodeChunk } from '../../dist/format/chunk-encoder.js';
import { encodeFileHeader } from '../../dist/format/file-header.js';
import { encodeRecords } from '../../dist/format/record-codec.js';
import { scratchPath } from './scratch.js';

let sessionsMade = 0n;

class SessionBuilder {
  /** Of the next chunk. Raise it to leave a gap. */
  sequence = 0;
  #submitted = 0;
  #unfinished = new Map();

  constructor(capture, sessionId, sessionKey) {
    Object.assign(this, { capture, sessionId, sessionKey });
  }

  /**
   * Appends a chunk. `fields` overrides its envelope: `processId` (1, or 0 for the session's own
   * types), `droppedRecords`, `truncated`, `sequence`.
   */
  add(type, records, fields = {}) {
    const ofSession = /^(session-|problems|devices|clock-|device-metric-)/.test(type);
    const processId = fields.processId ?? (ofSession ? 0 : 1);
    if (type === 'unfinished-dispatches') this.#unfinished.set(processId, records.length);
    if (type === 'dispatch-events')
      this.#submitted += records.length + (fields.droppedRecords ?? 0);
    if (type === 'dispatch-counts') {
      for (const { filtered = 0n, skipped = 0n } of records) {
        this.#submitted += Number(filtered + skipped);
      }
    }
    return this.addPayload(type, encodeRecords(type, records), { ...fields, processId });
  }

  /** Appends a chunk around a ready payload, unchecked. `type` may be a number. */
  addPayload(type, payload, fields = {}) {
    const { sessionId, sessionKey } = this;
    const sequence = fields.sequence ?? (type === 'session-part' ? 0 : this.sequence++);
    this.capture.parts.push(
      encodeChunk({ type, sessionId, sessionKey, ...fields, sequence }, payload),
    );
    return this;
  }

  /** Appends `session-end`. By default it accounts for exactly the dispatches that were added. */
  end(record = {}) {
    const submitted = [...this.#unfinished.values()].reduce((a, b) => a + b, this.#submitted);
    return this.add('session-end', [{ submittedDispatches: BigInt(submitted), ...record }]);
  }
}

export class CaptureBuilder {
  /** The file header, then each chunk. Edit it to drop, repeat or damage one. */
  parts = [encodeFileHeader()];
  #sessions = 0;

  /** Begins a session. The options are its id and key, and the fields of its `session-begin`. */
  session({
    sessionId = ++this.#sessions,
    sessionKey = 2n ** 63n + ++sessionsMade,
    ...begin
  } = {}) {
    const defaults = {
      name: 'amdgpu',
      hostName: 'host',
      bootId: 'boot',
      attributes: '{}',
      filter: '{}',
    };
    const session = new SessionBuilder(this, sessionId, sessionKey);
    return session.add('session-begin', [{ ...defaults, ...begin }]);
  }

  bytes() {
    return Buffer.concat(this.parts);
  }

  /** Returns the path. */
  write(path = scratchPath()) {
    fs.writeFileSync(path, this.bytes());
    return path;
  }
}
