// What IREE's export learns from a first pass: names, metric descriptors and its own clock fit. That
// fit is part of the `ireeperf-jsonl` format; everything else uses model/clock.ts.
import { ClockFlag } from '../../format/generated/words.js';
import { RecordType } from '../../read/ireeprof/headers.js';
import { ABSENT } from '../../format/layout.js';
import { byteString, rawRecords, type Raw } from './raw-records.js';
import type { IreeView } from './records.js';

const INT64_MAX = 2n ** 63n - 1n;

type Sample = Raw<'clock-correlations'>;

/** A line through a device's first and last samples, onto the driver's CPU clock. */
class ClockFit {
  private constructor(
    readonly first: Sample,
    readonly last: Sample,
    private readonly aligned: boolean,
  ) {}

  static extend(fit: ClockFit | undefined, sample: Sample): ClockFit {
    const aligned = (fit?.aligned ?? true) && !(sample.flags & ClockFlag.DeviceTickUnaligned);
    return new ClockFit(fit?.first ?? sample, sample, aligned);
  }

  /** Rounded to the nearest nanosecond; nothing if there is no fit or the time overflows. */
  toNs(tick: bigint): bigint | undefined {
    const { first, last } = this;
    const ticks = last.deviceTick - first.deviceTick;
    const span = last.hostCpuTimestampNs - first.hostCpuTimestampNs;
    const needed = ClockFlag.HasDeviceTick | ClockFlag.HasCpuTimestamp;
    const sampled = this.aligned && (first.flags & last.flags & needed) === needed;
    if (!sampled || ticks <= 0n || span <= 0n || last.hostCpuTimestampNs > INT64_MAX)
      return undefined;
    const sign = tick < first.deviceTick ? -1n : 1n;
    const distance = (sign * (tick - first.deviceTick) * span + ticks / 2n) / ticks;
    const ns = first.hostCpuTimestampNs + sign * distance;
    return distance <= INT64_MAX && ns <= INT64_MAX ? ns : undefined;
  }
}

/** The first definition of a key wins, as in IREE, but a session's own wins over another's. */
class Defined<T> {
  private readonly values = new Map<string, T>();

  set(session: bigint, key: string, value: T): void {
    for (const scoped of [`${session} ${key}`, ` ${key}`]) {
      if (!this.values.has(scoped)) this.values.set(scoped, value);
    }
  }

  get(session: bigint, key: string): T | undefined {
    return this.values.get(`${session} ${key}`) ?? this.values.get(` ${key}`);
  }
}

export class IreeModel {
  /** The record that is being exported, which lookups are relative to. */
  sessionKey = 0n;
  index = 0;
  private readonly names = new Defined<string>();
  private readonly commandBufferDevices = new Defined<number>();
  private readonly descriptors = new Defined<Raw<'device-metric-descriptors'>>();
  private readonly fits = new Map<number, ClockFit>();
  /** IREE reads no further than a file's last end, and fits only the samples before it. */
  private ended = { index: -1, fits: this.fits };

  static async of(view: IreeView): Promise<IreeModel> {
    const model = new IreeModel();
    let index = 0;
    for await (const { sessionKey, header, layout, payload } of view.records()) {
      const type = layout?.type;
      if (type === 'executable-functions') {
        for (const { executableId, functionOrdinal, name } of rawRecords(type, payload)) {
          model.names.set(sessionKey, `${executableId} ${functionOrdinal}`, byteString(name));
        }
      } else if (type === 'command-buffers') {
        for (const { commandBufferId, device } of rawRecords(type, payload)) {
          model.commandBufferDevices.set(sessionKey, `${commandBufferId}`, device);
        }
      } else if (type === 'device-metric-descriptors') {
        for (const record of rawRecords(type, payload)) {
          model.descriptors.set(sessionKey, `${record.sourceId} ${record.metricId}`, record);
        }
      } else if (type === 'clock-correlations') {
        for (const sample of rawRecords(type, payload)) {
          model.fits.set(sample.device, ClockFit.extend(model.fits.get(sample.device), sample));
        }
      } else if (header.recordType === RecordType.SessionEnd && view.verbatim) {
        model.ended = { index, fits: new Map(model.fits) };
      }
      index++;
    }
    return model;
  }

  fit(device: number): ClockFit | undefined {
    return (this.index < this.ended.index ? this.ended.fits : this.fits).get(device);
  }

  functionKey(device: number, executableId: bigint, ordinal: number): string {
    const name = this.names.get(this.sessionKey, `${executableId} ${ordinal}`);
    return (
      name || `${device === ABSENT ? '' : `device${device}/`}executable${executableId}#${ordinal}`
    );
  }

  commandBufferDevice(id: bigint): number {
    return this.commandBufferDevices.get(this.sessionKey, `${id}`) ?? ABSENT;
  }

  descriptor(sourceId: bigint, metricId: bigint): Raw<'device-metric-descriptors'> | undefined {
    return this.descriptors.get(this.sessionKey, `${sourceId} ${metricId}`);
  }
}
