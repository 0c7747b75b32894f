// What the tests of live views share.
import assert from 'node:assert/strict';
import { readEnvelope } from '../../dist/format/chunk-envelope.js';
import { CHUNK_TYPE_OF_ID } from '../../dist/format/record-codec.js';
import { Monitor } from '../../dist/integrations/live/monitor.js';
import { statusOf } from '../../dist/integrations/live/status.js';
import { PrometheusMetrics } from '../../dist/integrations/prometheus/metrics.js';
import { debianRoot } from '../support/debian.js';
import { ScriptedProgram } from '../support/scripted-program.js';

const FLUSH_NS = 250e6;

/** Debian's Prometheus, promtool and tmux: `path(name)`, and the `env` in which they run. */
export function debianTools() {
  const packages = ['prometheus', 'tmux', 'libevent-core-2.1-7', 'libutempter0'];
  const root = debianRoot('prometheus-tmux', packages, { dependencies: false });
  const LD_LIBRARY_PATH = `${root}/usr/lib/x86_64-linux-gnu:${root}/usr/lib/aarch64-linux-gnu`;
  return { path: (name) => `${root}/usr/bin/${name}`, env: { ...process.env, LD_LIBRARY_PATH } };
}

/** The samples of one metric in Prometheus's text format, as `{ ...labels, value }`. */
export function samplesOf(text, name) {
  const lines = text.matchAll(new RegExp(`^halprof_${name}(?:\\{(.*)\\})? (\\S+)$`, 'gm'));
  return Array.from(lines, ([, labels = '', value]) => {
    const pairs = Array.from(labels.matchAll(/(\w+)="((?:[^\\"]|\\.)*)"/g), (m) => m.slice(1));
    return { ...Object.fromEntries(pairs), value: Number(value) };
  });
}

export function assertNear(actual, expected, what) {
  assert.ok(
    Math.abs(actual - expected) <= 1e-6 * expected + 1e-8,
    `${what}: ${actual}, not ${expected}`,
  );
}

/** A scripted program whose flushes go to a monitor, as a recorder's would, on the program's clock. */
export class MonitoredProgram extends ScriptedProgram {
  #given = 0;
  #flushedNs = 0;

  /** With `keep` false, it cannot be ended into a capture, and takes no memory for one. */
  constructor({ step, keep = true, listener, ...options } = {}) {
    super(options);
    Object.assign(this, { keep, monitor: new Monitor(step), prometheus: new PrometheusMetrics() });
    this.monitor.listeners.push(this.prometheus, listener ?? {});
    const header = Buffer.concat(this.gpu.capture.parts.slice(0, (this.#given = 2)));
    this.monitor.begin({ header });
  }

  /** Flushes if a recorder would have by now. */
  tick() {
    if (this.ns - this.#flushedNs >= FLUSH_NS) this.flush();
  }

  /** Does nothing for a time, while the recorder goes on flushing. */
  rest(ns) {
    for (const untilNs = this.ns + Math.round(ns); this.ns < untilNs; this.tick())
      this.work(Math.min(FLUSH_NS, untilNs - this.ns));
  }

  flush() {
    super.flush();
    this.gpu.sample((this.#flushedNs = this.ns));
    const { parts } = this.gpu.capture;
    for (const bytes of parts.slice(this.#given)) {
      const envelope = readEnvelope(bytes, bytes.length);
      const [type, recordCount] = [CHUNK_TYPE_OF_ID.get(envelope.type), envelope.count];
      // Only the first process stays, and the others end as a recorder ends them.
      const endsProcess = type === 'unfinished-dispatches' && envelope.processId > 1;
      this.monitor.write({ ...envelope, type, recordCount, endsProcess, bytes: bytes.slice() });
    }
    if (!this.keep) parts.length = 0;
    this.#given = parts.length;
    this.monitor.flushed(this.gpu.host(this.ns));
  }

  metrics() {
    return this.prometheus.text(this.monitor);
  }

  status() {
    return statusOf(this.monitor, { file: null, dumps: null });
  }
}
