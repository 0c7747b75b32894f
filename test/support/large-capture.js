import fs from 'node:fs';
import { compressChunkSync } from '../../dist/format/chunk-compression.js';
import { CHUNK_TYPES } from '../../dist/format/generated/layouts.js';
import { CaptureBuilder } from './capture-builder.js';
import { seededRandom } from './random.js';

const CHUNK_DISPATCHES = 6144;
const CHUNKS_PER_FLUSH = 8;
const NS_PER_TICK = 10;
/** Ticks start above 2^63, where doubles are 2,048 apart. */
const HIGH_TICKS = 2 ** 31 + 5;
const START_NS = 2 ** 46;

const STEP_DISPATCHES = 256;
const THREAD = 100;
const [LAUNCH, WAIT, DISPATCH] = [
  1,
  2,
  CHUNK_TYPES['queue-events'].layout.fields[2].names.dispatch,
];

/** Records of one type, written word by word, since making objects would take minutes. */
class Rows {
  count = 0;

  constructor(type) {
    const { size, fields } = CHUNK_TYPES[type].layout;
    Object.assign(this, { type, size, words: new Uint32Array((CHUNK_DISPATCHES * size) / 2) });
    this.word = Object.fromEntries(fields.map(({ name, offset }) => [name, offset / 4]));
  }

  /** Starts a record, and returns its first word. */
  next() {
    const at = (this.count++ * this.size) / 4;
    this.words.fill(0, at, at + this.size / 4);
    return at;
  }

  store(at, value, high = 0) {
    this.words[at] = value % 2 ** 32;
    this.words[at + 1] = high + Math.floor(value / 2 ** 32);
  }

  flushTo(session) {
    const { type, count, size: stride } = this;
    const bytes = new Uint8Array(this.words.buffer, 0, count * stride);
    if (count > 0) session.addPayload(type, { count, stride, bytes }, { processId: 1 });
    this.count = 0;
  }
}

/**
 * Writes a capture of any size without holding it: `kernels` in random order with 40% jitter and
 * four `shapes`, on `queues` queues of two devices, a stream each. Returns the total time of all
 * valid kernels.
 *
 * - `recorded` makes it as `halprof record` would write a server's: compressed, with a queue event and
 *   a call for each dispatch, and in steps that repeat their kernels and end with a wait.
 * - `afterEnd` ends the session, and its clock samples, before the first dispatch.
 * - `invalidEvery` zeroes the start of every so many dispatches.
 * - `sampleEvery` is the number of dispatches between clock samples.
 */
export function writeLargeCapture(path, dispatches, options = {}) {
  const { queues = 4, kernels = 256, shapes = 4, recorded, afterEnd, invalidEvery } = options;
  const { sampleEvery = CHUNK_DISPATCHES * CHUNKS_PER_FLUSH } = options;
  const random = seededRandom(1);
  const meanTicks = Array.from({ length: kernels }, () => 200 * 2 ** (8 * random()));
  const capture = new CaptureBuilder();
  const session = capture.session({ hostTimeNs: BigInt(START_NS) });
  const lanes = Array.from({ length: queues }, (_, i) => ({ device: i & 1, queue: i >> 1 }));
  session.add('processes', [{ pid: 100, title: 'large' }]);
  session.add('devices', [{ device: 0 }, { device: 1 }]);
  session.add('queues', lanes);
  const executables = Array.from({ length: Math.ceil(kernels / 32) }, (_, i) => BigInt(i + 1));
  session.add(
    'executables',
    executables.map((executableId) => ({ executableId, functionCount: 32 })),
  );
  session.add(
    'executable-functions',
    meanTicks.map((_, k) => ({
      executableId: executables[k >> 5],
      functionOrdinal: k & 31,
      name: `kernel_${k}`,
    })),
  );
  const sample = (tick) => {
    const ns = BigInt(START_NS + tick * NS_PER_TICK);
    const deviceTick = (BigInt(HIGH_TICKS) << 32n) + BigInt(tick);
    const times = {
      hostTimeBeginNs: ns - 1000n,
      hostTimeEndNs: ns + 1000n,
      hostCpuTimestampNs: ns,
    };
    session.add(
      'clock-correlations',
      [0, 1].map((device) => ({ device, deviceTick, flags: 11, ...times })),
    );
  };

  if (recorded) {
    const names = ['hipLaunchKernel', 'hipDeviceSynchronize'];
    session.add(
      'call-names',
      names.map((name, i) => ({ nameId: i + 1, name })),
    );
  }

  const file = fs.openSync(path, 'w');
  const tables = ['queue-events', 'dispatch-events', 'api-calls'].map((type) => new Rows(type));
  const [submits, rows, calls] = tables;
  const ranges = [];
  const ticks = new Array(queues).fill(1000);
  let [totalNs, lastTick, hostNs, rangeId] = [0, 1000, START_NS + 1000 * NS_PER_TICK, 0];
  const about = (value) => Math.round(value * (0.6 + 0.8 * random()));

  function addCall(kind, id, endNs) {
    const [at, { words, word }] = [calls.next(), calls];
    calls.store(at + word.callId, id);
    calls.store(at + word.startNs, hostNs);
    calls.store(at + word.endNs, endNs);
    calls.store(at + word.rangeId, rangeId);
    words[at + word.nameId] = words[at + word.kind] = kind;
    words[at + word.threadId] = THREAD;
    hostNs = endNs + about(1000);
  }

  function addRangeEvent(type) {
    const name = type === 'begin' ? 'decode' : '';
    ranges.push({
      type,
      name,
      rangeId: BigInt(rangeId),
      hostTimeNs: BigInt(hostNs++),
      threadId: THREAD,
    });
  }

  /** Plays the host's side of a launch. Returns when it was submitted. */
  function launch(index, lane) {
    if (index % STEP_DISPATCHES === 0) [rangeId++, addRangeEvent('begin')];
    const submitNs = hostNs + about(2000);
    addCall(LAUNCH, 2 * index + 1, submitNs + about(1000));
    const [at, { words, word }] = [submits.next(), submits];
    submits.store(at + word.eventId, dispatches + index);
    submits.store(at + word.hostTimeNs, submitNs);
    submits.store(at + word.submissionId, index + 1);
    words[at + word.type] = DISPATCH;
    words[at + word.device] = lanes[lane].device;
    words[at + word.queue] = lanes[lane].queue;
    words[at + word.threadId] = THREAD;
    return submitNs;
  }

  function addDispatch(index) {
    const soonest = () => ticks.indexOf(Math.min(...ticks));
    const lane = recorded || queues > 16 ? index % queues : soonest();
    const kernel = recorded ? index % kernels : Math.floor(random() * kernels);
    const submitNs = recorded ? launch(index, lane) : undefined;
    const ready = recorded ? Math.ceil((submitNs - START_NS) / NS_PER_TICK) : 0;
    const start = Math.max(ticks[lane], ready) + about(300);
    ticks[lane] = start + about(meanTicks[kernel]);
    lastTick = Math.max(lastTick, ticks[lane]);
    const [at, { words, word }] = [rows.next(), rows];
    if (index % invalidEvery !== 0) {
      totalNs += (ticks[lane] - start) * NS_PER_TICK;
      rows.store(at + word.startTick, start, HIGH_TICKS);
    }
    rows.store(at + word.endTick, ticks[lane], HIGH_TICKS);
    rows.store(
      at + word.submitTimeNs,
      submitNs ?? START_NS + Math.round(start * NS_PER_TICK - 8000 * random()),
    );
    rows.store(at + word.eventId, index + 1);
    words[at + word.executableId] = 1 + (kernel >> 5);
    words[at + word.functionOrdinal] = kernel & 31;
    words.fill(1, at + word.workgroupCount, at + word.workgroupSize + 3);
    words[at + word.workgroupCount] = 64 * (1 + ((recorded ? rangeId : index + 1) % shapes));
    words[at + word.streamKey] = 1 + lane;
    words[at + word.device] = lanes[lane].device;
    words[at + word.queue] = lanes[lane].queue;
    if (!recorded) return;
    rows.store(at + word.submissionId, index + 1);
    rows.store(at + word.callId, 2 * index + 1);
    rows.store(at + word.rangeId, rangeId);
    words[at + word.threadId] = THREAD;
    if ((index + 1) % STEP_DISPATCHES !== 0 && index + 1 < dispatches) return;
    addCall(
      WAIT,
      2 * index + 2,
      Math.max(hostNs, START_NS + lastTick * NS_PER_TICK) + about(10_000),
    );
    addRangeEvent('end');
  }

  function write() {
    const parts = capture.parts.splice(0);
    fs.writevSync(file, recorded ? parts.map(compressChunkSync) : parts);
  }

  fs.writevSync(file, capture.parts.splice(0));
  sample(0);
  for (let index = 0; index < dispatches; index++) {
    addDispatch(index);
    if ((index + 1) % sampleEvery === 0 && !afterEnd) sample(lastTick + 1);
    if (rows.count < CHUNK_DISPATCHES && index + 1 < dispatches) continue;
    if (recorded) session.add('range-events', ranges.splice(0));
    for (const table of tables) table.flushTo(session);
    write();
  }
  sample(afterEnd ? 900 : lastTick + 2);
  const hostTimeNs = afterEnd ? BigInt(START_NS + 900 * NS_PER_TICK) : 0n;
  session.end({ submittedDispatches: BigInt(dispatches), hostTimeNs });
  write();
  fs.closeSync(file);
  return totalNs;
}
