// Bundles a program that imports halprof, with esbuild's defaults, and runs it far from the checkout.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import { before, describe, test } from 'node:test';
import { buildSync } from 'esbuild';
import * as paths from 'halprof/paths';
import { root } from '../../scripts/tools.js';
import { PEER_WRITERS, peerProgram } from '../support/peer-traces.js';
import { exported } from '../support/read-items.js';
import { summaryOf } from '../support/reading.js';
import { recordsOf } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';

const CAPTURE = `${root}/test/release/captures/hip.halprof`;
const FORMATS = ['csv', 'chrome', 'perfetto', 'ireeprof', 'ireeperf-jsonl', 'halprof'];
const manifest = JSON.parse(fs.readFileSync(`${root}/package.json`));

const PROGRAM = `
  import * as halprof from 'halprof';
  import * as experimental from 'halprof/experimental';
  import * as hip from 'halprof/hip';
  import * as onnxruntime from 'halprof/onnxruntime';
  import * as opentelemetry from 'halprof/opentelemetry';
  globalThis.keep = [experimental, hip, onnxruntime, opentelemetry];

  const commands = {
    async read(file, folder, ...formats) {
      const capture = await halprof.openCapture(file);
      for (const format of formats) await capture.export(format, folder + '/' + format);
      await capture.report(folder + '/report.html');
      return { summary: await capture.summary(), diff: await capture.diff(capture) };
    },
    async count(...files) {
      return (await (await halprof.openCapture(files)).summary()).dispatches.recorded;
    },
    async record(file) {
      const device = await halprof.openDevice({ driver: 'host' });
      const { functions } = device.registerExecutable({ functions: ['_Z6matmulv'] });
      const others = [halprof.memorySink(), halprof.statisticsSink(), halprof.flightRecorder()];
      const sink = halprof.teeSink(halprof.fileSink(file), ...others);
      await device.beginProfiling({ families: ['host-execution'], sink });
      device.createRecorder().hostExecution({ function: functions[0], startNs: process.hrtime.bigint() });
      const env = device.childEnv({});
      await device.close();
      return [env.HSA_TOOLS_LIB, (await import('halprof/paths')).library];
    },
  };
  const [command, ...args] = process.argv.slice(2);
  commands[command](...args)
    .catch(({ code, message }) => ({ code, message }))
    .then((result) => console.log(JSON.stringify(result)));`;

for (const [format, name] of Object.entries({ esm: 'main.mjs', cjs: 'main.cjs' })) {
  describe(`bundled as ${format}`, () => {
    let bundle;
    before(() => {
      const { outputFiles, warnings } = buildSync({
        stdin: { contents: PROGRAM, resolveDir: root },
        ...{ bundle: true, platform: 'node', format, write: false, logLevel: 'silent' },
      });
      assert.deepEqual(warnings, []);
      bundle = outputFiles[0].text;
    });

    /** Puts the bundle in a project of its own, and gives the function that runs it. */
    function deployed(install) {
      const project = scratchPath('project');
      for (const folder of ['out', 'node_modules'])
        fs.mkdirSync(`${project}/${folder}`, { recursive: true });
      fs.writeFileSync(`${project}/out/${name}`, bundle);
      install?.(`${project}/node_modules/halprof`);
      return (...args) => {
        const options = { cwd: os.tmpdir(), encoding: 'utf8' };
        const { stdout, stderr } = spawnSync(
          process.execPath,
          [`${project}/out/${name}`, ...args],
          options,
        );
        assert.equal(stderr, '');
        return JSON.parse(stdout);
      };
    }

    test('it reads and exports with nothing installed, and says what recording needs', async () => {
      const [main, folder] = [deployed(), scratchPath('exports')];
      fs.mkdirSync(folder);
      const { summary, diff } = main('read', CAPTURE, folder, ...FORMATS);
      assert.deepEqual(summary, await summaryOf(CAPTURE));
      assert.equal(diff.kernels.length, summary.kernels.length);
      assert.match(fs.readFileSync(`${folder}/report.html`, 'utf8'), /rms_norm/);
      for (const format of FORMATS) {
        const expected = await exported(fs.readFileSync(CAPTURE), format);
        assert.ok(expected.equals(fs.readFileSync(`${folder}/${format}`)), format);
      }

      const { code, message } = main('record', scratchPath());
      assert.equal(code, 'FAILED_PRECONDITION');
      assert.match(message, /install halprof where the bundle can resolve it/);
    });

    test("it reads other tools' traces, and needs the installed package only for SQLite", () => {
      const [json, csv, database] = ['pytorch-json', 'rocprofv3-csv', 'rocpd'].map((name) =>
        PEER_WRITERS[name](peerProgram()),
      );
      const alone = deployed();
      assert.equal(alone('count', json, csv), 12);
      assert.match(alone('count', database).message, /SQLite is not bundled: install halprof/);
      assert.equal(deployed((place) => fs.symlinkSync(root, place))('count', database), 6);
    });

    test("it records with the installed package's native files", async () => {
      const [main, file] = [deployed((place) => fs.symlinkSync(root, place)), scratchPath()];
      assert.deepEqual(main('record', file), [paths.library, paths.library]);
      const { complete, kernels } = await summaryOf(file);
      assert.deepEqual([complete, kernels[0].name, kernels[0].count], [true, 'matmul()', 1]);
      const [{ writer }] = await recordsOf(file, 'session-begin');
      assert.equal(writer, `halprof ${manifest.version}`);
    });

    test('it refuses the native files of another version', () => {
      const main = deployed((place) => {
        fs.mkdirSync(place);
        fs.writeFileSync(
          `${place}/package.json`,
          JSON.stringify({ ...manifest, version: '99.0.0' }),
        );
        fs.symlinkSync(`${root}/build`, `${place}/build`);
      });
      const { code, message } = main('record', scratchPath());
      assert.equal(code, 'FAILED_PRECONDITION');
      assert.match(message, /is of 99\.0\.0: bundle it again/);
    });
  });
}
