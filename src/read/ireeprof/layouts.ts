// IREE's typed records, described by the fields of ours that hold the same values.
import { CHUNK_TYPES } from '../../format/generated/layouts.js';
import type { ChunkType } from '../../format/generated/records.js';
import { align8, type FieldKind } from '../../format/layout.js';

export const CONTENT_TYPE_PREFIX = 'application/vnd.iree.hal.profile.';

/**
 * The fields that follow each record's u32 length, in IREE's order and at natural alignment. `_` is
 * four unused bytes. A variable-length field stands for its count; its contents trail the record.
 * Each key is also the end of IREE's content type.
 */
const FIELDS: Partial<Record<ChunkType, string>> = {
  devices: 'flags device queueCount uuid',
  queues: 'device queue _ streamId',
  executables: 'flags executableId functionCount _ codeObjectHash',
  'executable-code-objects': 'flags executableId codeObjectId data codeObjectHash',
  'executable-code-object-loads': 'device executableId codeObjectId loadDelta loadSize',
  'executable-functions': `flags executableId functionOrdinal constantCount bindingCount
    parameterCount workgroupSize name functionHash`,
  'command-buffers': 'flags commandBufferId mode commandCategories queueAffinity device',
  'command-operations': `type flags commandIndex commandBufferId blockOrdinal blockCommandOrdinal
    executableId functionOrdinal bindingCount workgroupCount workgroupSize sourceOffset targetOffset
    length sourceOrdinal targetOrdinal targetBlockOrdinal alternateBlockOrdinal _`,
  'clock-correlations': `flags device _ sampleId deviceTick hostCpuTimestampNs hostSystemTimestamp
    hostSystemFrequencyHz hostTimeBeginNs hostTimeEndNs`,
  'dispatch-events': `flags eventId submissionId commandBufferId executableId commandIndex
    functionOrdinal workgroupCount workgroupSize startTick endTick`,
  'queue-events': `type flags dependencyStrategy eventId hostTimeNs submissionId commandBufferId
    allocationId streamId device queue waitCount signalCount barrierCount operationCount
    payloadLength readyHostTimeNs`,
  'queue-device-events': `type flags _ eventId submissionId commandBufferId allocationId streamId
    payloadLength device queue operationCount _ startTick endTick`,
  'host-execution-events': `type flags statusCode eventId submissionId commandBufferId executableId
    allocationId streamId device queue commandIndex functionOrdinal workgroupCount workgroupSize
    startNs endNs payloadLength tileCount tileDurationSumNs operationCount`,
  'command-region-events': `flags eventId submissionId commandBufferId streamId device queue
    blockSequence epoch index dispatchCount tileCount widthBucket lookaheadWidthBucket
    usefulDrainCount noWorkDrainCount _ tailCount tailRemainingTilesMin tailRemainingTilesMax
    tailRemainingTilesBucketCounts tailFirstStartHostTimeNs tailLastEndHostTimeNs
    tailStartOffsetSumNs tailDrainDurationSumNs firstUsefulDrainStartHostTimeNs
    lastUsefulDrainEndHostTimeNs startNs endNs nextIndex nextTileCount nextWidthBucket
    nextLookaheadWidthBucket workerCount oldWakeBudget newWakeBudget wakeDelta keepActiveCount
    publishKeepActiveCount keepWarmCount`,
  'memory-events': `type flags result eventId hostTimeNs allocationId poolId backingId submissionId
    device queue frontierEntryCount _ memoryType bufferUsage offset length alignment
    poolBytesReserved poolBytesFree poolBytesCommitted poolBudgetLimit poolReservationCount
    poolSlabCount`,
  'event-relationships': `type relationshipId sourceType targetType device queue streamId sourceId
    sourceSecondaryId targetId targetSecondaryId`,
  'counter-sets': 'flags counterSetId device counterCount sampleValueCount name',
  counters: `flags unit device counterSetId counterOrdinal sampleValueOffset sampleValueCount
    blockName name description`,
  'counter-samples': `flags scope _ sampleId counterSetId dispatchEventId submissionId
    commandBufferId executableId streamId startTick endTick commandIndex functionOrdinal device
    queue values`,
  'device-metric-sources': `flags sourceId device deviceClass sourceKind sourceRevision metricCount
    name`,
  'device-metric-descriptors': `flags sourceId metricId unit valueKind semantic plotHint name
    description`,
  'device-metric-samples': `flags sampleId sourceId hostTimeBeginNs hostTimeEndNs sourceTimestamp
    sourceTimestampFrequencyHz device values`,
  'executable-traces': `format flags shaderEngine traceId dispatchEventId submissionId
    commandBufferId executableId streamId commandIndex functionOrdinal device queue data`,
};

/** AMD's HRX fork sets this flag on a device record that has a u64 tick frequency appended. */
export const DEVICE_FLAG_TICK_FREQUENCY = 2;

/** The bytes in one element of each kind of trailing value. Elements are laid out as ours are. */
const ELEMENT_BYTES: Partial<Record<FieldKind, number>> = {
  text: 1,
  bytes: 1,
  ulongs: 8,
  'metric-values': 24,
};

/** Offsets are in bytes, in IREE's record and in ours. */
interface Pair {
  theirs: number;
  ours: number;
}

export interface Trailer extends Pair {
  elementBytes: number;
  /** The count is a u64 rather than a u32. */
  wide: boolean;
}

export interface IreeLayout {
  type: ChunkType;
  /** Of IREE's fixed struct. */
  size: number;
  /** The 32-bit words that the two records share. */
  words: Pair[];
  trailers: Trailer[];
}

function place(type: ChunkType, names: string): IreeLayout {
  const fields = new Map(CHUNK_TYPES[type].layout.fields.map((field) => [field.name, field]));
  const words: Pair[] = [];
  const trailers: Trailer[] = [];
  let at = 4;
  for (const name of names.split(/\s+/)) {
    const field = fields.get(name);
    if (!field) {
      at += 4;
      continue;
    }
    const { kind, offset, count = 1 } = field;
    const wide = kind === 'u64' || kind === 'i64' || kind === 'bytes';
    const bytes = count * (wide ? 8 : kind === 'u8' ? 1 : 4);
    const elementBytes = ELEMENT_BYTES[kind];
    if (wide) at = align8(at);
    if (elementBytes) trailers.push({ theirs: at, ours: offset, elementBytes, wide });
    else for (let i = 0; i < bytes; i += 4) words.push({ theirs: at + i, ours: offset + i });
    at += bytes;
  }
  return { type, size: align8(at), words, trailers };
}

/** The chunk types that IREE has too. */
export const IREE_LAYOUTS: ReadonlyMap<string, IreeLayout> = new Map(
  Object.entries(FIELDS).map(([type, names]) => [type, place(type as ChunkType, names)]),
);

export function layoutOfContentType(contentType: string): IreeLayout | undefined {
  if (!contentType.startsWith(CONTENT_TYPE_PREFIX)) return undefined;
  const name = contentType.slice(CONTENT_TYPE_PREFIX.length);
  return IREE_LAYOUTS.get(name === 'executable-exports' ? 'executable-functions' : name);
}
