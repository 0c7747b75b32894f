// Traces as Perfetto's real importer sees them. It accepts many mistakes in silence, so these tests
// compare names and times.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { callsCapture } from '../support/calls-capture.js';
import { CaptureBuilder } from '../support/capture-builder.js';
import { gpuSession } from '../support/gpu-session.js';
import { noSamples, sample, sampleNames } from '../support/iree.js';
import { importTrace, perfettoImporter } from '../support/perfetto.js';
import { seededRandom } from '../support/random.js';
import { exported } from '../support/read-items.js';
import { requirement } from '../support/requirements.js';
import { ScriptedProgram } from '../support/scripted-program.js';

const { value: importer, skip } = requirement(perfettoImporter);

/** Above 2^53, where a double would round. */
const START = 2n ** 60n;
const at = (ns) => START + BigInt(ns);
const TS = `ts - ${START}`;
const ON_TRACKS = 'FROM slice s JOIN track t ON t.id = s.track_id';

async function imported(input, options) {
  const select = importTrace(importer, await exported(input, 'perfetto', options));
  assert.deepEqual(select('name, value', "FROM stats WHERE value > 0 AND severity != 'info'"), []);
  return select;
}

/** A session of process 100, whose device ticks count nanoseconds from its start. */
function begin(capture, { hostTimeNs = START, ...fields } = {}) {
  const clock = (ns) => ({
    flags: 9,
    device: 0,
    deviceTick: 1n + ns,
    hostTimeBeginNs: hostTimeNs + 1n + ns,
    hostTimeEndNs: hostTimeNs + 1n + ns,
  });
  return capture
    .session({ hostTimeNs, ...fields })
    .add('devices', [{ device: 0, name: 'gfx90a' }])
    .add('processes', [{ pid: 100, title: 'train' }])
    .add('clock-correlations', [clock(0n), clock(2n ** 30n)])
    .add(
      'executable-functions',
      ['_Z3addPf.kd', 'größe'].map((name, i) => ({ executableId: 1n, functionOrdinal: i, name })),
    );
}
const NAMES = ['add', 'größe'];
const dispatch = (start, end, fields) => ({
  executableId: 1n,
  functionOrdinal: 0,
  device: 0,
  queue: 0,
  startTick: BigInt(start),
  endTick: BigInt(end),
  ...fields,
});

test(
  'kernels that overlap, touch or come late keep their own names and times',
  { skip },
  async () => {
    const random = seededRandom(7);
    const below = (limit) => Math.floor(random() * limit);
    const spans = Array.from({ length: 3000 }, () => [
      below(2),
      10 + 10 * below(2000),
      10 * below(5),
    ]);
    spans.push(...Array.from({ length: 100 }, (_, i) => [0, 50_000 + i, 1000]));
    const capture = new CaptureBuilder();
    const records = spans.map(([functionOrdinal, start, ns]) =>
      dispatch(start, start + ns, { functionOrdinal }),
    );
    begin(capture).add('dispatch-events', records).end();
    const select = await imported(capture.bytes());
    assert.deepEqual(
      select(`name, ${TS}, dur, depth`, 'FROM slice').map(String).sort(),
      spans.map(([ordinal, start, ns]) => String([NAMES[ordinal], start, ns, 0])).sort(),
    );
  },
);

test(
  'kernels in a row share a lane, and each queue has its own under its device',
  { skip },
  async () => {
    const capture = new CaptureBuilder();
    begin(capture)
      .add('dispatch-events', [dispatch(10, 20), dispatch(20, 30), dispatch(15, 25, { queue: 1 })])
      .end();
    const select = await imported(capture.bytes());
    const rows = select(
      'p.pid, p.name, d.name, t.name, count(*)',
      'FROM slice s JOIN process_track t ON t.id = s.track_id JOIN track d ON d.id = t.parent_id JOIN process p USING (upid) GROUP BY t.id ORDER BY t.name',
    );
    assert.deepEqual(
      rows,
      [0, 1].map((queue) => [
        100,
        'train on host',
        'Device 0 (gfx90a)',
        `device 0 queue ${queue}`,
        2 - queue,
      ]),
    );
  },
);

test('an arrow leads from each submission to its kernels', { skip }, async () => {
  const capture = new CaptureBuilder();
  begin(capture)
    .add('queue-events', [
      { type: 'execute', device: 0, queue: 0, submissionId: 9n, hostTimeNs: at(40), threadId: 102 },
    ])
    .add('dispatch-events', [
      dispatch(20, 30, { submitTimeNs: at(5), threadId: 101, eventId: 2n ** 64n - 1n }),
      dispatch(50, 60, { submissionId: 9n, threadId: 102 }),
      dispatch(60, 70, { submissionId: 9n, threadId: 102 }),
    ])
    .add('threads', [{ threadId: 101, name: 'launcher' }])
    .end();
  const select = await imported(capture.bytes());
  const joins =
    'JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in JOIN thread_track t ON t.id = a.track_id JOIN thread h USING (utid)';
  assert.deepEqual(select(`h.tid, h.name, a.${TS}, b.${TS}`, `FROM flow ${joins} ORDER BY b.ts`), [
    [101, 'launcher', 5, 20],
    [102, 'thread', 40, 50],
    [102, 'thread', 40, 60],
  ]);
  assert.deepEqual(select('display_value', "FROM args WHERE key = 'debug.event_id'"), [
    [String(2n ** 64n - 1n)],
  ]);
});

const FLOWS = 'FROM flow JOIN slice a ON a.id = slice_out JOIN slice b ON b.id = slice_in';
const since = (column) => `${column} - ${2n ** 54n}`;

test('calls lie on their thread, with an arrow to each kernel and copy', { skip }, async () => {
  for (const callsFirst of [true, false]) {
    const select = await imported(callsCapture({ callsFirst }).bytes());
    assert.deepEqual(
      select(
        `tid, s.name, ${since('ts')}, dur`,
        'FROM slice s JOIN thread_track t ON t.id = s.track_id JOIN thread USING (utid) WHERE t.name IS NULL ORDER BY ts',
      ),
      [
        [101, 'hipLaunchKernel', 110, 10],
        [101, 'cache full', 135, 0],
        [101, 'hipGraphLaunch', 140, 10],
        [101, 'hipMemcpyAsync', 150, 10],
        [101, 'hipMemcpyAsync', 170, 10],
        [101, 'hipMemcpyAsync', 190, 7],
        [101, 'hipStreamSynchronize', 200, 690],
      ],
    );
    assert.deepEqual(select(`${since('a.ts')}, ${since('b.ts')}`, `${FLOWS} ORDER BY b.ts`), [
      [110, 200],
      [140, 310],
      [140, 330],
      [150, 400],
      [170, 500],
      [170, 520],
    ]);
    const argument = (key) =>
      select('display_value', `FROM args WHERE key = 'debug.${key}'`).flat();
    assert.deepEqual(['site', 'result', 'graph_node', 'input_shapes'].map(argument), [
      ['sample()'],
      ['-1'],
      ['0', '1'],
      ['[[2,3]]'],
    ]);
  }
});

test('streams that share a queue have a track each, with their copies', { skip }, async () => {
  const select = await imported(callsCapture().bytes());
  assert.deepEqual(
    select('t.name, count(*)', `${ON_TRACKS} WHERE t.name GLOB 'device*' GROUP BY t.id ORDER BY 1`),
    [
      ['device 0 stream 0', 2],
      ['device 0 stream 3', 4],
    ],
  );
});

test('steps have a track, and last until their kernels have ended', { skip }, async () => {
  const program = new ScriptedProgram({ startNs: START });
  for (let step = 0; step < 4; step++) {
    const loadNs = step === 0 ? 96_000 : 0;
    program.range('decode', () => program.launch('k', 200_000, { loadNs }));
    program.work(46_000);
  }
  const input = program.end().bytes();
  const steps = async (options) =>
    (await imported(input, options))(
      `s.name, ${TS} - 1000000, dur, extract_arg(s.arg_set_id, 'debug.name')`,
      `${ON_TRACKS} WHERE t.name = 'steps' ORDER BY ts`,
    );
  const all = [
    ['step 0 (warm-up)', 0, 303_000, 'decode'],
    ['step 1', 146_000, 357_000, 'decode'],
    ['step 2', 196_000, 507_000, 'decode'],
    ['step 3', 246_000, 657_000, 'decode'],
  ];
  assert.deepEqual(await steps(), all);
  assert.deepEqual(await steps({ fromNs: 1_150_000, toNs: 1_200_000 }), [all[2]]);
});

test('an arrow whose call is not in the trace starts at the submission', { skip }, async () => {
  const select = await imported(callsCapture().bytes(), { fromNs: 130, toNs: 315 });
  assert.deepEqual(select(`a.name, ${since('a.ts')}, ${since('b.ts')}`, `${FLOWS} ORDER BY b.ts`), [
    ['submit', 115, 200],
    ['hipGraphLaunch', 140, 310],
  ]);
});

test('ranges may cross, end on another thread, or never end', { skip }, async () => {
  const event = (type, id, ns, name) => ({
    type,
    rangeId: BigInt(id),
    hostTimeNs: at(ns),
    name,
    threadId: 101,
  });
  const capture = new CaptureBuilder();
  begin(capture)
    .add('range-events', [{ ...event('end', 2, 40), threadId: 102 }])
    .add('range-events', [
      event('begin', 1, 10, 'a'),
      event('begin', 2, 20, 'b'),
      event('end', 1, 30),
      event('begin', 3, 35, 'open'),
      event('mark', 0, 90, 'm'),
    ])
    .end();
  assert.deepEqual(
    (await imported(capture.bytes()))(`name, ${TS}, dur`, 'FROM slice ORDER BY ts'),
    [
      ['a', 10, 20],
      ['b', 20, 20],
      ['open', 35, 55],
      ['m', 90, 0],
    ],
  );
});

test('memory, metrics and hardware counters are counter tracks', { skip }, async () => {
  const memory = (type, id, ns) => ({
    type,
    device: 0,
    allocationId: id,
    length: id * 100n,
    hostTimeNs: at(ns),
  });
  const capture = new CaptureBuilder();
  begin(capture)
    .add('memory-events', [
      memory('buffer-allocate', 1n, 1),
      memory('buffer-free', 1n, 3),
      memory('buffer-allocate', 2n, 2),
    ])
    .add('device-metric-descriptors', [
      { metricId: 3n, name: 'temperature.edge', valueKind: 'i64' },
    ])
    .add('device-metric-samples', [
      { device: 0, hostTimeBeginNs: at(4), values: [{ metricId: 3n, valueBits: 2n ** 64n - 5n }] },
    ])
    .add('counters', [{ counterSetId: 1n, name: 'SQ_WAVES', sampleValueCount: 2 }])
    .add('counter-samples', [
      { counterSetId: 1n, device: 0, startTick: 5n, endTick: 6n, values: [3n, 4n] },
    ])
    .end();
  const select = await imported(capture.bytes());
  assert.deepEqual(
    select(
      `name, ${TS}, value`,
      'FROM counter c JOIN counter_track t ON t.id = c.track_id ORDER BY ts',
    ),
    [
      ['live buffer memory', 1, 100],
      ['live buffer memory', 2, 300],
      ['live buffer memory', 3, 200],
      ['temperature.edge', 4, -5],
      ['SQ_WAVES', 5, 7],
    ],
  );
});

test('a marker stands wherever data was lost or could not be drawn', { skip }, async () => {
  const capture = new CaptureBuilder();
  const session = begin(capture)
    .add('dispatch-events', [dispatch(10, 20)], { droppedRecords: 3 })
    .add('dispatch-events', [dispatch(30, 40)]);
  capture.parts.push(Buffer.from('noise'));
  session.add('dispatch-events', [dispatch(50, 60), dispatch(80, 70)]);
  const select = await imported(capture.bytes());
  assert.deepEqual(select(`t.name, s.name, ${TS}`, `${ON_TRACKS} WHERE dur = 0 ORDER BY s.id`), [
    ['Lost data', 'Data lost: 3 records dropped', 20],
    ['Lost data', 'Data lost: FILE_DAMAGED', 40],
    ['Not drawn', '1 event without a valid host time', 60],
    ['Lost data', 'Data lost: SESSION_NOT_ENDED', 60],
    ['Lost data', 'Data lost: TIMES_INVALID', 60],
  ]);
});

test('hosts line up by wall clock, and equal pids and tids stay apart', { skip }, async () => {
  const hosts = [
    ['a', START, 0n],
    ['b', 5n, 1000n],
  ].map(([hostName, hostTimeNs, laterNs]) => {
    const capture = new CaptureBuilder();
    begin(capture, { hostName, hostTimeNs, wallTimeNs: 10n ** 18n + laterNs })
      .add('dispatch-events', [dispatch(20, 30, { threadId: 100, submitTimeNs: hostTimeNs + 10n })])
      .end();
    return capture.bytes();
  });
  const select = await imported(hosts);
  const rows = select(
    `p.name, tid, ${TS}`,
    'FROM slice s JOIN thread_track t ON t.id = s.track_id JOIN thread USING (utid) JOIN process p USING (upid) ORDER BY ts',
  );
  assert.deepEqual(rows, [
    ['train on a', 100, 10],
    ['train pid 100 on b', 100, 1010],
  ]);
});

test('names are short and distinct, and whole on request', { skip }, async () => {
  const capture = gpuSession()
    .dispatch([
      ['_Z3addPf', 10, 20],
      ['_Z3addPd', 30, 40],
    ])
    .end();
  const names = async (options) =>
    (await imported(capture.bytes(), options))('name', 'FROM slice ORDER BY ts').flat();
  assert.deepEqual(await names(), ['add', 'add [double]']);
  assert.deepEqual(await names({ fullNames: true }), ['add(float*)', 'add(double*)']);
});

test('a selection narrows the trace', { skip }, async () => {
  const capture = new CaptureBuilder();
  begin(capture)
    .add(
      'dispatch-events',
      [10, 30, 50, 70].map((start, i) => dispatch(start, start + 5, { functionOrdinal: i % 2 })),
    )
    .end();
  const starts = async (options) =>
    (await imported(capture.bytes(), options))(TS, 'FROM slice ORDER BY ts').flat();
  assert.deepEqual(await starts({ name: 'add*' }), [10, 50]);
  assert.deepEqual(await starts({ fromNs: 20, toNs: 60 }), [30, 50]);
});

test('names stay right when there are too many to keep interned', { skip }, async () => {
  const marks = Array.from({ length: 70_000 }, (_, i) => ({
    type: 'mark',
    hostTimeNs: at(70_000 - i),
    name: `${70_000 - i}`,
  }));
  const capture = new CaptureBuilder();
  begin(capture).add('range-events', marks).end();
  assert.deepEqual(
    (await imported(capture.bytes()))('count(*)', `FROM slice WHERE name = CAST(${TS} AS TEXT)`),
    [[70_000]],
  );
});

test(
  "IREE's samples give the starts and durations of the CSV export",
  { skip: skip || noSamples },
  async () => {
    for (const name of sampleNames.filter((n) =>
      /^(gpu-(basic|clock|invalid|two)|local-task-full)/.test(n),
    )) {
      const [header, ...lines] = String(await exported(sample(name), 'csv'))
        .trimEnd()
        .split('\n')
        .map((line) => line.split(','));
      const rows = lines.map((cells) =>
        ['name', 'start_ns', 'end_ns'].map((key) => cells[header.indexOf(key)]),
      );
      const select = await imported(sample(name), { fullNames: true });
      const slices = select(
        's.name, CAST(ts AS TEXT), CAST(ts + dur AS TEXT)',
        `${ON_TRACKS} WHERE t.name GLOB 'device *[0-9)]'`,
      );
      assert.deepEqual(slices.sort(), rows.filter(([, start]) => start).sort(), name);
    }
  },
);
