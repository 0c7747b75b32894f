import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import readline from 'node:readline';
import { test } from 'node:test';
import { root, run } from '../../scripts/tools.js';
import { scratchPath } from '../support/scratch.js';
import { attributeList, LAYOUTS, table, withHeader } from './tables.js';

const sampler = scratchPath('sampler');
const sources = [
  'hal/base/status.cc',
  'hal/metrics/gpu_metrics_table.cc',
  'hal/metrics/sysfs_metrics.cc',
  'test/metrics/sampler.cc',
];
const flags =
  '-std=c++17 -fno-exceptions -fno-rtti -Wall -Wextra -Werror -D_GLIBCXX_ASSERTIONS -fsanitize=undefined -fno-sanitize-recover';
run('g++', [...flags.split(' '), '-Ihal', ...sources, '-o', sampler], { cwd: root });

const jsonLines = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
const descriptors = jsonLines(run(sampler, []));
const nameOf = (id) => descriptors.find((metric) => metric.id === id).name;

function writeFiles(folder, files) {
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, contents] of Object.entries(files)) {
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, contents);
  }
  return folder;
}

const device = (files) => writeFiles(scratchPath('device'), files);

const byName = ({ partial, values }) => ({
  partial,
  values: Object.fromEntries(values.map(([id, value]) => [nameOf(id), value])),
});

function sampleFolder(folder) {
  const [opened, first] = jsonLines(run(sampler, [folder], { input: '\n' }));
  return first ? { ...opened, ...byName(first) } : opened;
}

const sample = (files) => sampleFolder(device(files));

/** Opens `files` once, and gives `work` a function that changes some of them and then samples. */
async function whileOpen(files, work) {
  const folder = device(files);
  const child = spawn(sampler, [folder], { stdio: ['pipe', 'pipe', 'inherit'] });
  const closed = once(child, 'close');
  const lines = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  try {
    await lines.next();
    await work(async (changes) => {
      writeFiles(folder, changes);
      child.stdin.write('\n');
      return byName(JSON.parse((await lines.next()).value));
    });
  } finally {
    child.stdin.end();
  }
  assert.deepEqual(await closed, [0, null]);
}

const CLOCKS = { 'clock.compute.current': 2100e6, 'clock.memory.current': 1300e6 };
const SENSORS = {
  edge: 48,
  hotspot: 61,
  mem: 55,
  gfx: 97,
  umc: 33,
  power: 301,
  gfxclk: 2100,
  uclk: 1300,
  throttle: 5,
};
const MI300 = {
  ...CLOCKS,
  'temperature.hotspot': 61_000,
  'temperature.memory': 55_000,
  'power.socket': 301e6,
  'activity.compute': 97_000,
  'activity.memory': 33_000,
};
const DISCRETE = { ...MI300, 'temperature.edge': 48_000, 'throttle.status': 5 };
const APU_SENSORS = {
  edge: 4825,
  gfx: 9700,
  power: 15_250,
  meanGfxclk: 2100,
  meanUclk: 1300,
  throttle: 5,
};
const APU = {
  ...CLOCKS,
  'temperature.edge': 48_250,
  'power.socket': 15.25e6,
  'activity.compute': 97_000,
};

for (const [versions, sensors, values] of [
  ['1.0 1.1 1.2 1.3', SENSORS, DISCRETE],
  ['1.4 1.5 1.6 1.7 1.8', SENSORS, MI300],
  ['2.0 2.1 2.2 2.3 2.4', APU_SENSORS, { ...APU, 'throttle.status': 5 }],
  ['3.0', { ...APU_SENSORS, gfx: 97, power: 120_000 }, { ...APU, 'power.socket': 120e6 }],
]) {
  for (const version of versions.split(' ')) {
    test(`decodes table ${version}`, () => {
      const bytes = table(version, sensors);
      assert.equal(bytes.length, LAYOUTS[version][0]);
      const revision = version[0] * 256 + Number(version[2]);
      assert.deepEqual(sample({ gpu_metrics: bytes }), { revision, partial: false, values });
    });
  }
}

const ATTRIBUTES = [
  { id: 0, unit: 2, values: [61] },
  { id: 1, unit: 2, type: 's8', values: [-5] },
  { id: 900, unit: 0, type: 'u64', values: [1, 2, 3] },
  { id: 3, unit: 3, type: 'u32', values: [301] },
  { id: 4, unit: 10, values: [97] },
  { id: 5, unit: 10, values: [33] },
  { id: 33, unit: 1, values: [2100, 2000, 1900, 0xffff] },
  { id: 37, unit: 1, values: [1300] },
];

test('decodes the attribute list of table 1.9, passing over attributes it does not know', () => {
  assert.deepEqual(sample({ gpu_metrics: attributeList(ATTRIBUTES) }), {
    revision: 0x109,
    partial: false,
    values: { ...MI300, 'temperature.memory': -5000 },
  });
});

test('does not guess at an attribute in an unexpected unit', () => {
  const gpu_metrics = attributeList([{ id: 3, unit: 77, values: [301] }, ATTRIBUTES[0]]);
  const { partial, values } = sample({ gpu_metrics });
  assert.deepEqual([partial, values], [true, { 'temperature.hotspot': 61_000 }]);
});

test('prefers current clocks to averages, and the throttle bits that all chips share', () => {
  for (const version of ['2.0', '2.1', '2.4']) {
    const gpu_metrics = table(version, { ...SENSORS, meanGfxclk: 800, meanUclk: 400 });
    const { values } = sample({ gpu_metrics });
    assert.deepEqual({ ...values, ...CLOCKS }, values);
  }
  for (const version of ['1.3', '2.2', '2.4']) {
    const gpu_metrics = table(version, { throttle: 5, commonThrottle: 2 ** 36 });
    assert.deepEqual(sample({ gpu_metrics }).values, { 'throttle.status': 2 ** 36 });
  }
});

const TEXT_FILES = {
  gpu_busy_percent: '90\n',
  mem_busy_percent: '40\n',
  mem_info_vram_used: '5368709120\n',
  mem_info_vram_total: '206141652992\n',
  'hwmon/hwmon7/power1_input': '288000000\n',
  'hwmon/hwmon7/temp2_label': 'junction\n',
  'hwmon/hwmon7/temp2_input': '66000\n',
  'hwmon/hwmon7/temp3_label': 'edge\n',
  'hwmon/hwmon7/temp3_input': '-4000\n',
  'hwmon/hwmon7/freq1_label': 'sclk\n',
  'hwmon/hwmon7/freq1_input': '500000000\n',
};
const FROM_TEXT = {
  'activity.compute': 90_000,
  'activity.memory': 40_000,
  'memory.local.used': 5368709120,
  'memory.local.total': 206141652992,
  'power.socket': 288e6,
  'temperature.hotspot': 66_000,
  'temperature.edge': -4000,
  'clock.compute.current': 500e6,
};

test('reads text files where there is no table', () => {
  assert.deepEqual(sample(TEXT_FILES), { revision: 0, partial: false, values: FROM_TEXT });
});

test('fills in from text files what the table does not measure', () => {
  const { partial, values } = sample({ ...TEXT_FILES, gpu_metrics: table('1.3', { edge: 48 }) });
  assert.deepEqual([partial, values], [false, { ...FROM_TEXT, 'temperature.edge': 48_000 }]);
});

test('trusts text files over fields whose unit depends on the firmware', () => {
  const gpu_metrics = table('2.2', { power: 288, gfx: 90 });
  assert.deepEqual(sample({ ...TEXT_FILES, gpu_metrics }).values, FROM_TEXT);
  const { partial, values } = sample({
    gpu_metrics,
    gpu_busy_percent: '',
    'hwmon/hwmon0/power1_input': '',
  });
  assert.deepEqual([partial, values], [true, {}]);
});

test('an unknown table leaves a partial sample from the text files', () => {
  const gpu_metrics = withHeader('4.0', Buffer.alloc(200, 1));
  assert.deepEqual(sample({ ...TEXT_FILES, gpu_metrics }), {
    revision: 0x400,
    partial: true,
    values: FROM_TEXT,
  });
});

test('each sample reads afresh, and recovers after a bad one', async () => {
  const [average, input] = ['hwmon/hwmon0/power1_average', 'hwmon/hwmon0/power1_input'];
  await whileOpen({ gpu_busy_percent: '1\n', [average]: '5\n', [input]: '6\n' }, async (next) => {
    for (const bad of ['', '\n', 'busy\n', '12x\n', '-1\n', `${2n ** 60n}\n`, '9'.repeat(500)]) {
      assert.deepEqual(await next({ gpu_busy_percent: bad }), {
        partial: true,
        values: { 'power.socket': 5 },
      });
    }
    assert.deepEqual(await next({ gpu_busy_percent: '7\n', [average]: '' }), {
      partial: false,
      values: { 'activity.compute': 7000, 'power.socket': 6 },
    });
  });
});

test('a file that will not open or read makes the sample partial', () => {
  const unreadable = sample({ gpu_busy_percent: '1\n', 'mem_busy_percent/is-a-folder': '' });
  const folder = device({ gpu_busy_percent: '1\n' });
  fs.symlinkSync('gpu_metrics', path.join(folder, 'gpu_metrics'));
  const expected = { revision: 0, partial: true, values: { 'activity.compute': 1000 } };
  assert.deepEqual([unreadable, sampleFolder(folder)], [expected, expected]);
});

test('opening fails, with the cause, when there is nothing to read', () => {
  const folder = device({ vendor: '0x1002\n' });
  assert.deepEqual(sampleFolder(folder), {
    code: 5,
    message: `no amdgpu metric files in ${folder}`,
  });
  fs.symlinkSync('gpu_metrics', path.join(folder, 'gpu_metrics'));
  assert.match(sampleFolder(folder).message, /^open .*gpu_metrics: Too many levels/);
});

test('a table cut anywhere gives only true values, and is partial if it lacks any', async () => {
  await whileOpen({ gpu_metrics: '' }, async (next) => {
    for (const whole of [table('1.2', SENSORS), attributeList(ATTRIBUTES)]) {
      const expected = (await next({ gpu_metrics: whole })).values;
      for (let length = 0; length < whole.length; length++) {
        const understated = Buffer.from(whole);
        understated.writeUInt16LE(length);
        for (const gpu_metrics of [whole.subarray(0, length), understated]) {
          const { partial, values } = await next({ gpu_metrics });
          assert.deepEqual({ ...expected, ...values }, expected);
          assert.equal(partial, Object.keys(values).length < Object.keys(expected).length);
        }
      }
    }
  });
});

test('survives any one damaged byte in an attribute list', async () => {
  const whole = attributeList(ATTRIBUTES);
  await whileOpen({ gpu_metrics: whole, mem_info_vram_used: '9\n' }, async (next) => {
    for (let offset = 0; offset < whole.length; offset++) {
      for (const byte of [0, 0x7f, 0xff]) {
        const gpu_metrics = Buffer.from(whole).fill(byte, offset, offset + 1);
        assert.equal((await next({ gpu_metrics })).values['memory.local.used'], 9);
      }
    }
  });
});

const reference = path.join(root, '../shared/ireeprof/gpu-device-metrics');

test(
  "agrees with IREE's reader",
  { skip: !fs.existsSync(reference) && 'no reference data' },
  () => {
    const read = (name) => fs.readFileSync(path.join(reference, name), 'utf8');
    const records = jsonLines(read('export.jsonl'));
    const recordsOf = (type, source) =>
      records.filter((r) => r.record_type === `device_metric_${type}` && r.source_id === source);

    assert.deepEqual(
      descriptors,
      recordsOf('descriptor', 1).map((r) => ({
        id: r.metric_id,
        name: r.name,
        unit: r.unit_value,
        valueKind: r.value_kind_value,
        semantic: r.semantic_value,
        plotHint: r.plot_hint_value,
      })),
    );

    const devices = Object.values(JSON.parse(read('sysfs.json')));
    assert.equal(devices.length, 3);
    devices.forEach((files, index) => {
      const revision = recordsOf('source', index + 1)[0].source_revision;
      const [theirs] = recordsOf('sample', index + 1);
      const values = Object.fromEntries(theirs.values.map((value) => [value.name, value.value]));
      const gpu_metrics = Buffer.from(files.gpu_metrics.hex, 'hex');
      // IREE reads neither table 1.5 nor power1_input, so there we compare the other text files.
      if (revision === 0x105) {
        gpu_metrics[3] = 0x7f;
        values['power.socket'] = Number(files['hwmon/hwmon1/power1_input']);
      }
      assert.deepEqual(sample({ ...files, gpu_metrics }), {
        revision: revision === 0x105 ? 0x17f : revision,
        partial: theirs.flags === 2,
        values,
      });
    });
  },
);

const GIB = 2 ** 30;
const memoryFiles = (vramTotal) => ({
  mem_info_vram_used: `${vramTotal / 4}\n`,
  mem_info_vram_total: `${vramTotal}\n`,
  mem_info_gtt_used: `${GIB}\n`,
  mem_info_gtt_total: `${32 * GIB}\n`,
});
const memoryOf = ({ partial, values }) => [
  partial,
  values['memory.local.used'] / GIB,
  values['memory.local.total'] / GIB,
];
const NORTHBRIDGE = { 'hwmon/hwmon3/in1_label': 'vddnb\n' };

test('an APU with a small carve-out counts the system memory that it allocates from', async () => {
  for (const sign of [
    NORTHBRIDGE,
    { gpu_metrics: table('2.1', {}) },
    { gpu_metrics: table('3.0', {}) },
  ]) {
    await whileOpen({ ...memoryFiles(2 * GIB), ...sign }, async (sampleAfter) => {
      assert.deepEqual(memoryOf(await sampleAfter({})), [false, 1.5, 34]);
      const grown = await sampleAfter({ mem_info_gtt_used: `${20 * GIB}\n` });
      assert.deepEqual(memoryOf(grown), [false, 20.5, 34]);
      assert.deepEqual(memoryOf(await sampleAfter({ mem_info_gtt_used: '' })), [true, NaN, 34]);
    });
  }
});

test('an APU with no carve-out counts system memory alone', () => {
  const { mem_info_gtt_used, mem_info_gtt_total } = memoryFiles(0);
  for (const files of [memoryFiles(0), { mem_info_gtt_used, mem_info_gtt_total }]) {
    assert.deepEqual(memoryOf(sample(files)), [false, 1, 32]);
  }
});

test('a discrete GPU, and an APU with a large carve-out, count VRAM alone', () => {
  const discrete = { ...memoryFiles(16 * GIB), gpu_metrics: table('1.3', {}) };
  assert.deepEqual(memoryOf(sample(discrete)), [false, 4, 16]);
  assert.deepEqual(memoryOf(sample({ ...memoryFiles(96 * GIB), ...NORTHBRIDGE })), [false, 24, 96]);
});
