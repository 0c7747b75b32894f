// The cost of an event through the public JavaScript API, with the collector running.
import { spawnSync } from 'node:child_process';
import { hrtime } from 'node:process';
import v8 from 'node:v8';
import { BasicTracerProvider, BatchSpanProcessor } from '@opentelemetry/sdk-trace-base';
import { openDevice, openSharedDevice } from 'halprof';
import { endWhole, figure, interleaved, median, nullSink, pairedRatio, report } from './report.js';

const BATCH = 20_000;
const ROUNDS = 150;
/** The caller's own object, with three fields. */
const LITERAL_BYTES = 48;
const inlining = !process.execArgv.includes('--no-turbo-inlining');
/** Records as a worker does. */
const shared = process.argv.includes('--shared');

const device = await openDevice({ driver: 'host' });
const recorder = (shared ? await openSharedDevice(device.share()) : device).createRecorder();
const [kernel] = device.registerExecutable({ functions: ['kernel'] }).functions;

// The floor: a ring of 104-byte slots that nobody reads, with no checks.
const memory = new SharedArrayBuffer(4096 * 104 + 64);
const [words, wide, header] = [Uint32Array, BigUint64Array, Int32Array].map(
  (View) => new View(memory),
);
const bare = { position: 0 };
function bareStore(type, submissionId, payloadLength) {
  const at = 16 + (bare.position & 4095) * 26;
  wide[(at >> 1) + 1] = hrtime.bigint();
  words[at] = bare.position;
  words[at + 4] = type;
  words[at + 6] = words[at + 7] = 0;
  words[at + 10] = submissionId;
  words[at + 16] = payloadLength;
  Atomics.store(header, 0, (bare.position = (bare.position + 1) | 0));
}

const exporter = { export: (_spans, done) => done({ code: 0 }), shutdown: async () => {} };
const spans = new BatchSpanProcessor(exporter, { maxQueueSize: BATCH });
const tracer = new BasicTracerProvider({ spanProcessors: [spans] }).getTracer('bench');

const startNs = hrtime.bigint();
const loops = {
  floor(count) {
    for (let i = 0; i < count; i++) bareStore(2, i, 4096);
  },
  queueEvent(count) {
    for (let i = 0; i < count; i++)
      recorder.queueEvent({ type: 'dispatch', submissionId: i, payloadLength: 4096 });
  },
  memoryEvent(count) {
    for (let i = 0; i < count; i++)
      recorder.memoryEvent({ type: 'buffer-allocate', allocationId: i, length: 4096 });
  },
  hostExecution(count) {
    for (let i = 0; i < count; i++)
      recorder.hostExecution({ function: kernel, submissionId: i, startNs });
  },
  guarded(count) {
    for (let i = 0; i < count; i++) {
      if (recorder.enabled('queue-events'))
        recorder.queueEvent({ type: 'dispatch', submissionId: i, payloadLength: 4096 });
    }
  },
  span(count) {
    for (let i = 0; i < count; i++) {
      const attributes = {
        type: 'dispatch',
        device: 0,
        queue: 0,
        submissionId: i,
        payloadLength: 4096,
      };
      tracer.startSpan('queue event', { attributes }).end();
    }
  },
  empty(count) {
    for (let i = 0; i < count; i++);
  },
};

const timed = (loop, count, settle) => async () => {
  await settle?.();
  const start = hrtime.bigint();
  loop(count);
  return Number(hrtime.bigint() - start) / count;
};

/** Heap bytes for each event. A round in which the collector ran shows less, so the median is taken. */
const allocated = (loop, settle) => async () => {
  await settle();
  const before = v8.getHeapStatistics().used_heap_size;
  loop(BATCH);
  return (v8.getHeapStatistics().used_heap_size - before) / BATCH;
};

const everyRound = (values) => values;
const timeWithNoSession = () =>
  interleaved(
    ROUNDS,
    {
      empty: timed(loops.empty, 10 * BATCH),
      event: timed(loops.queueEvent, 10 * BATCH),
      guarded: timed(loops.guarded, 10 * BATCH),
    },
    everyRound,
  );

const unused = await timeWithNoSession();
const families = ['queue-events', 'memory-events', 'host-execution'];
const session = await device.beginProfiling({ families, sink: nullSink, flushIntervalMs: 0 });
const flush = () => session.flush();
const ns = await interleaved(
  ROUNDS,
  {
    floor: timed(loops.floor, BATCH),
    queueEvent: timed(loops.queueEvent, BATCH, flush),
    memoryEvent: timed(loops.memoryEvent, BATCH, flush),
    hostExecution: timed(loops.hostExecution, BATCH, flush),
    span: timed(loops.span, BATCH / 20, () => spans.forceFlush()),
  },
  everyRound,
);
const kinds = ['queueEvent', 'memoryEvent', 'hostExecution'];
const bytes = await interleaved(
  15,
  Object.fromEntries(kinds.map((kind) => [kind, allocated(loops[kind], flush)])),
);
loops.guarded(BATCH);
await endWhole(session);
const after = await timeWithNoSession();
await device.close();

const mode = shared ? ' on a shared device' : inlining ? '' : ' with --no-turbo-inlining';
const goal = (target) => (inlining ? target : {});
function compare(what, over, under, target) {
  const detail = `${figure(median(over))} ns against ${figure(median(under))}`;
  report(what, pairedRatio(over, under), '×', goal(target), detail);
}
for (const kind of kinds) {
  compare(`${kind}${mode}, over a bare ring store`, ns[kind], ns.floor, { atMost: 2 });
  report(
    `${kind}${mode}, allocated`,
    Math.round(bytes[kind]),
    ' bytes',
    goal({ atMost: LITERAL_BYTES }),
  );
}
compare(`An OpenTelemetry span${mode}, over queueEvent`, ns.span, ns.queueEvent, { atLeast: 40 });
compare(`No session yet${mode}, over an empty loop`, unused.event, unused.empty, { atMost: 3 });
compare(`After a session${mode}, over an empty loop`, after.event, after.empty, { atMost: 3 });
compare(`The same behind enabled()${mode}`, after.guarded, after.empty, { atMost: 3 });
if (inlining && !shared) {
  const script = import.meta.filename;
  spawnSync(process.execPath, [script, '--shared'], { stdio: 'inherit' });
  spawnSync(process.execPath, ['--no-turbo-inlining', script], { stdio: 'inherit' });
}
