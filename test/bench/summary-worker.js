// One measured run for summary.js, in a process of its own so that its peak memory is its own:
// node summary-worker.js scan|summary|unsplit|split FILE OPTIONS
import fs from 'node:fs';
import { openCapture } from 'halprof';
import { analyze } from '../../dist/analysis/passes.js';
import { inThreads, SLICING } from '../../dist/api/slice-threads.js';
import { decodeHeader, recordLengths } from '../../dist/read/ireeprof/headers.js';
import { chunkLength, readEnvelope } from '../../dist/format/chunk-envelope.js';
import { CHUNK_TYPES, DISPATCH_EVENT } from '../../dist/format/generated/layouts.js';

/** Where each format's chunks start, how to find the dispatches in one, and their word offsets. */
const FORMATS = {
  halprof: {
    start: 16,
    words: { stride: DISPATCH_EVENT.size / 4, ticks: 0, executable: 4, ordinal: 6 },
    frame(head, view) {
      const length = chunkLength(view, 0);
      const { type, payloadOffset } = readEnvelope(head, length);
      return { length, payloadOffset, wanted: type === CHUNK_TYPES['dispatch-events'].id };
    },
  },
  ireeprof: {
    start: 24,
    words: { stride: 22, ticks: 18, executable: 8, ordinal: 11 },
    frame(head, view) {
      const { head: payloadOffset, payload } = recordLengths(view, 0);
      const { contentType } = decodeHeader(head.subarray(0, payloadOffset));
      const wanted = contentType.endsWith('.dispatch-events');
      return { length: payloadOffset + payload, payloadOffset, wanted };
    },
  },
};

const figures = new Float64Array(4 * 256).map((_, i) => (i % 4 === 2 ? Infinity : 0));
const histograms = new Uint32Array(256 * 2048);

function tally(words, length, { stride, ticks, executable, ordinal }) {
  for (let at = 0; at < length; at += stride) {
    const high = words[at + ticks + 3] - words[at + ticks + 1];
    const time = high * 2 ** 32 + (words[at + ticks + 2] - words[at + ticks]);
    const kernel = (words[at + executable] * 32 + words[at + ordinal]) & 255;
    figures[4 * kernel]++;
    figures[4 * kernel + 1] += time;
    if (time < figures[4 * kernel + 2]) figures[4 * kernel + 2] = time;
    if (time > figures[4 * kernel + 3]) figures[4 * kernel + 3] = time;
    const shift = 25 - Math.clz32(time | 64);
    histograms[kernel * 2048 + shift * 64 + (time >>> shift)]++;
  }
}

/** The floor: reads the whole file, and keeps count, sum, min, max and a histogram of each kernel. */
function scan(path) {
  const format = FORMATS[path.split('.').pop()];
  const file = fs.openSync(path);
  const head = new Uint8Array(512);
  const payload = new Uint32Array(4 << 20);
  for (let at = format.start; fs.readSync(file, head, 0, head.length, at) > 0;) {
    const { length, payloadOffset, wanted } = format.frame(head, new DataView(head.buffer));
    fs.readSync(file, payload, 0, length - payloadOffset, at + payloadOffset);
    if (wanted) tally(payload, (length - payloadOffset) / 4, format.words);
    at += length;
  }
  return { dispatches: figures.reduce((count, value, i) => (i % 4 ? count : count + value), 0) };
}

/** As a user gets it; and on one thread and on several, however many cores there are. */
const SUMMARIES = {
  summary: (capture, options) => capture.summary(options),
  unsplit: async ({ source }) => (await analyze(source, {})).summary,
  split: async ({ source }) =>
    (await analyze(source, {}, inThreads(source.shared, {}, SLICING))).summary,
};

async function summary(path, options) {
  const capture = await openCapture(path);
  const { dispatches, kernels, devices } = await SUMMARIES[mode](capture, options);
  await capture.close();
  const seen = kernels.reduce((sum, { count, invalid }) => sum + count + invalid, 0);
  return { dispatches: options.toNs ? dispatches.recorded : seen, durationNs: devices[0].spanNs };
}

const [mode, path, options] = process.argv.slice(2);
const mainThreadSeconds = () =>
  parseInt(fs.readFileSync('/proc/thread-self/schedstat', 'utf8')) / 1e9;
const [start, startCpu, startMain] = [performance.now(), process.cpuUsage(), mainThreadSeconds()];
const result = await (mode === 'scan' ? scan : summary)(path, JSON.parse(options));
const seconds = (performance.now() - start) / 1000;
const { user, system } = process.cpuUsage(startCpu);
const [cpuSeconds, mainSeconds] = [(user + system) / 1e6, mainThreadSeconds() - startMain];
const peakMB = (process.resourceUsage().maxRSS * 1024) / 1e6;
console.log(JSON.stringify({ ...result, seconds, cpuSeconds, mainSeconds, peakMB }));
