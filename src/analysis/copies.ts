import type { Scopes } from '../model/scopes.js';
import { operationName, Timing } from '../model/spans.js';
import { magnitude } from '../format/words.js';
import { HostExecutionEventWord, QueueDeviceEventWord } from '../format/generated/words.js';
import type { Step } from '../model/timeline.js';
import type { Analysis, Pass } from './pass.js';
import { ByDevice, type DevicePlace } from './by-device.js';

const MOVES_BYTES = new Set(['copy', 'fill', 'update', 'read', 'write']);

/** Operations of one type that move bytes. */
export interface CopySummary extends DevicePlace {
  /** `copy`, `fill`, `update`, `read` or `write`. */
  type: string;
  /** Whose clock timed them. */
  source: 'device' | 'host';
  count: number;
  bytes: number;
  /** How many of `count` have no valid duration. They stay out of the two figures below. */
  untimed: number;
  totalNs: number;
  bytesPerSecond: number | null;
}

type Row = Omit<CopySummary, keyof DevicePlace | 'bytesPerSecond'> & { timedBytes: number };

export class Copies implements Pass {
  readonly types = ['host-execution-events', 'queue-device-events'] as const;
  private readonly rows = new ByDevice<Row>();

  constructor(private readonly scopes: Scopes) {}

  add({ chunk, spans }: Step): void {
    const onHost = chunk.type === 'host-execution-events';
    const source = onHost ? 'host' : 'device';
    const typeWord: number = onHost ? HostExecutionEventWord.type : QueueDeviceEventWord.type;
    const lengthWord: number = onHost
      ? HostExecutionEventWord.payloadLength
      : QueueDeviceEventWord.payloadLength;
    for (let i = 0; spans && i < spans.count; i++) {
      const typeNumber = spans.words[spans.record[i] + typeWord];
      const type = operationName(typeNumber);
      if (!MOVES_BYTES.has(type)) continue;
      const { identity } = this.scopes.queues[spans.queue[i]].device;
      const row = this.rows.row(identity, onHost ? -typeNumber : typeNumber, () => {
        return { type, source, count: 0, bytes: 0, untimed: 0, totalNs: 0, timedBytes: 0 };
      });
      const bytes = magnitude(spans.words, spans.record[i] + lengthWord);
      row.count++;
      row.bytes += bytes;
      if (spans.timing[i] > +Timing.DurationOnly) {
        row.untimed++;
        continue;
      }
      row.totalNs += spans.durationNs[i];
      row.timedBytes += bytes;
    }
  }

  merge(later: this): void {
    this.rows.merge(later.rows, (row, theirs) => {
      for (const key of ['count', 'bytes', 'untimed', 'totalNs', 'timedBytes'] as const)
        row[key] += theirs[key];
    });
  }

  finish({ summary }: Analysis): void {
    summary.copies = this.rows.map(({ timedBytes, ...row }, place) => ({
      ...place,
      ...row,
      totalNs: Math.round(row.totalNs),
      bytesPerSecond: row.totalNs > 0 ? Math.round((timedBytes / row.totalNs) * 1e9) : null,
    }));
  }
}
