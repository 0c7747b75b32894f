// IREE's interchange format: the text of `iree-profile export --format=ireeperf-jsonl`, byte for byte.
import type { CaptureSource } from '../model/chunk.js';
import type { Problem } from '../model/problems.js';
import { CHUNK_FLAG_TRUNCATED, IREE_MAJOR, RecordType } from '../read/ireeprof/headers.js';
import { STATUS_NAMES } from '../base/errors.js';
import type { ChunkType } from '../format/generated/records.js';
import type { ExportOptions } from './formats.js';
import { problemsOf } from './problems-of.js';
import { EVENT_ROWS } from './iree/event-rows.js';
import { MEASUREMENT_ROWS } from './iree/measurement-rows.js';
import { METADATA_ROWS } from './iree/metadata-rows.js';
import { IreeModel } from './iree/model.js';
import { rawRecords } from './iree/raw-records.js';
import { IreeView, type IreeRecord } from './iree/records.js';
import { members, type Row, type RowMakers } from './iree/row-values.js';

const SCHEMA_VERSION = 15;
const PIECE_LENGTH = 1 << 16;
const ROWS: RowMakers = { ...METADATA_ROWS, ...EVENT_ROWS, ...MEASUREMENT_ROWS };

/** The descriptions are values of the format, which consumers may compare. */
const schemaRow = (minor: number): Row => ({
  format: 'ireeperf-jsonl',
  contract: 'schema_versioned_interchange',
  row_key: 'record_type',
  source_format: 'ireeprof',
  source_version_major: IREE_MAJOR,
  source_version_minor: minor,
  time_domains: {
    iree_host_time_ns: 'iree_time_now monotonic nanoseconds',
    device_tick: 'raw physical-device timestamp ticks',
    driver_host_cpu_timestamp_ns: 'driver-sampled CPU timestamp nanoseconds',
    driver_host_system_timestamp:
      'driver-sampled system timestamp units scaled by host_system_frequency_hz',
    device_tick_duration_ns: 'duration nanoseconds derived from device_tick clock fit',
  },
  clock_fit: { basis: 'first_last_clock_correlation', rounding: 'nearest_integer_nanosecond' },
});

function* typedRows<T extends ChunkType>(
  type: T,
  record: IreeRecord,
  model: IreeModel,
): Generator<[string, Row]> {
  const maker = ROWS[type];
  if (!maker) return;
  for (const raw of rawRecords(type, record.payload))
    yield [maker[0], maker[1](raw, model, record.header)];
}

function* rowsOf(record: IreeRecord, model: IreeModel): Generator<[string, Row]> {
  const { header, layout } = record;
  const diagnostic = (
    severity: string,
    category: string,
    message: string,
    more?: Row,
  ): [string, Row] => [
    'diagnostic',
    { severity, category, content_type: header.contentType, message, ...more },
  ];
  if (
    header.recordType === RecordType.SessionBegin ||
    header.recordType === RecordType.SessionEnd
  ) {
    yield [
      'session',
      {
        event: header.recordType === RecordType.SessionBegin ? 'begin' : 'end',
        session_id: header.sessionId,
        stream_id: header.streamId,
        event_id: header.eventId,
        session_status_code: header.statusCode,
        session_status: STATUS_NAMES.at(header.statusCode) ?? 'UNKNOWN_STATUS',
      },
    ];
    return;
  }
  if (header.recordType !== RecordType.Chunk) {
    yield diagnostic('warning', 'unknown_record', 'unknown profile file record type');
    return;
  }
  if (header.chunkFlags & CHUNK_FLAG_TRUNCATED) {
    const dropped = { dropped_records: header.droppedRecords };
    yield diagnostic(
      'error',
      'truncated_chunk',
      'chunk was marked truncated by the producer',
      dropped,
    );
  }
  // IREE's export has no row for code objects or their loads either.
  if (layout && ROWS[layout.type]) yield* typedRows(layout.type, record, model);
  else yield diagnostic('warning', 'unknown_chunk', 'unknown profile chunk content type');
}

export async function* exportIreeperf(
  source: CaptureSource,
  { onProgress }: ExportOptions,
): AsyncGenerator<Uint8Array, Problem[]> {
  const view = await IreeView.open(source);
  const model = await IreeModel.of(view);
  const start = `{"schema_version":${SCHEMA_VERSION},"record_type":`;
  let piece = `${start}"schema"${members(schemaRow(view.minor))}}\n`;
  for await (const record of view.records(onProgress)) {
    model.sessionKey = record.sessionKey;
    for (const [type, row] of rowsOf(record, model)) {
      piece += `${start}"${type}","source_record_index":${model.index}${members(row)}}\n`;
      if (piece.length < PIECE_LENGTH) continue;
      yield Buffer.from(piece, 'latin1');
      piece = '';
    }
    model.index++;
  }
  yield Buffer.from(piece, 'latin1');
  return problemsOf(source);
}
