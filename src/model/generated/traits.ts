// Generated from schemas/ by `npm run generate`. Do not edit.
import type { ChunkType, Family } from '../../format/generated/records.js';

/** schemas/records.fbs says what each means. */
export interface Traits {
  readonly ring: boolean;
  readonly filtered: boolean;
  readonly definition: boolean;
  readonly accounts: boolean;
  readonly incidental: boolean;
  readonly families: readonly Family[];
}

export const TRAITS: Record<ChunkType, Traits> = {
  'session-begin': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'session-end': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'session-part': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'problems': { ring: false, filtered: false, definition: false, accounts: true, incidental: false, families: [] },
  'processes': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'threads': { ring: true, filtered: false, definition: false, accounts: false, incidental: true, families: [] },
  'libraries': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'devices': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'queues': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'executables': { ring: false, filtered: false, definition: true, accounts: false, incidental: false, families: [] },
  'executable-code-objects': { ring: false, filtered: false, definition: true, accounts: false, incidental: false, families: ['executable-metadata', 'executable-traces'] },
  'executable-code-object-loads': { ring: false, filtered: false, definition: true, accounts: false, incidental: false, families: ['executable-metadata', 'executable-traces'] },
  'executable-functions': { ring: false, filtered: false, definition: true, accounts: false, incidental: false, families: [] },
  'command-buffers': { ring: false, filtered: false, definition: true, accounts: false, incidental: false, families: [] },
  'command-operations': { ring: false, filtered: false, definition: true, accounts: false, incidental: false, families: [] },
  'range-events': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'queue-events': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: ['queue-events'] },
  'memory-events': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: ['memory-events'] },
  'host-execution-events': { ring: true, filtered: true, definition: false, accounts: false, incidental: false, families: ['host-execution'] },
  'command-region-events': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'dispatch-events': { ring: true, filtered: true, definition: false, accounts: false, incidental: false, families: ['dispatch-events', 'counters', 'executable-traces'] },
  'queue-device-events': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: ['device-queue-events'] },
  'event-relationships': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'clock-correlations': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'dispatch-counts': { ring: false, filtered: false, definition: false, accounts: true, incidental: false, families: [] },
  'unfinished-dispatches': { ring: false, filtered: true, definition: false, accounts: true, incidental: false, families: [] },
  'counter-sets': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: ['counters'] },
  'counters': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: ['counters'] },
  'counter-samples': { ring: true, filtered: true, definition: false, accounts: false, incidental: false, families: ['counters', 'executable-traces'] },
  'device-metric-sources': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'device-metric-descriptors': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'device-metric-samples': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'executable-traces': { ring: true, filtered: true, definition: false, accounts: false, incidental: false, families: ['executable-traces'] },
  'executable-unloads': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: ['executable-metadata'] },
  'launch-samples': { ring: true, filtered: true, definition: false, accounts: false, incidental: false, families: ['dispatch-events'] },
  'launch-counts': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: ['dispatch-events'] },
  'call-names': { ring: false, filtered: false, definition: false, accounts: false, incidental: false, families: [] },
  'api-calls': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: ['api-calls'] },
  'stack-frames': { ring: false, filtered: false, definition: true, accounts: false, incidental: false, families: ['memory-events', 'api-calls'] },
  'earlier-memory': { ring: true, filtered: false, definition: false, accounts: false, incidental: false, families: ['memory-events'] },
};
