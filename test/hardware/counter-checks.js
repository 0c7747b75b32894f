// What only a real GPU can show of counters: that the events mean what the catalogue says, that the
// shader sees each queue, and that the host sees the results.
import assert from 'node:assert/strict';
import { csvRowsOf, summaryOf } from '../support/reading.js';
import { record, recordsOf } from '../support/recording.js';

/** Makes a check that gets the capture of a scenario. It is skipped where aqlprofile is not installed. */
const counting = (scenario, flags, check) => async (command) => {
  const words = `scenario=${scenario}`.split(' ');
  const { status, stderr, file } = record(command('hsa_counters', ...words), {
    flags: flags.split(' '),
  });
  assert.equal(status, 0, stderr);
  const summary = await summaryOf(file);
  const absent = summary.problems.find(({ message }) => message.includes("need AMD's aqlprofile"));
  if (absent) return { skipped: absent.message };
  assert.deepEqual(summary.problems, []);
  const { waveSize } = summary.kernels[0].resources;
  const rows = await csvRowsOf(file);
  return check({
    summary,
    rows,
    waves: rows.map((row) => (row.grid_x * row.workgroup_x) / waveSize),
    file,
  });
};

export const COUNTER_CHECKS = {
  "SQ_WAVES is each dispatch's count of waves": counting(
    'threads slots=64',
    '--counters SQ_WAVES',
    ({ rows, waves }) => {
      assert.deepEqual(
        rows.map((row) => Number(row.SQ_WAVES)),
        waves,
      );
      return `${rows.length} dispatches`;
    },
  ),

  'intervals of SQ_WAVES add up to all the waves, on an otherwise idle GPU': counting(
    'threads',
    '--counters SQ_WAVES --counter-mode interval',
    ({ summary: { counters }, waves }) => {
      assert.equal(
        counters[0].total,
        waves.reduce((a, b) => a + b),
      );
      return `${counters[0].total} waves in ${counters[0].samples} intervals`;
    },
  ),

  'a thread trace of a large kernel holds more than its header': counting(
    'alternating launches=1 waves=20000',
    '--trace-kernel timed_wait',
    async ({ file }) => {
      const [{ data }] = await recordsOf(file, 'executable-traces');
      assert.ok(data.length > 1024, `it has ${data.length} bytes`);
      return `${data.length} bytes; only AMD's decoder can tell whether they are right`;
    },
  ),
};
