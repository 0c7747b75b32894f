// A CSV that went through a spreadsheet or Windows gives the clean file's result, or names the cause.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { csvOf, peerProgram, rocprofRows, rocprofv3Tables, saved } from '../support/peer-traces.js';
import { codesOf, summaryOf } from '../support/reading.js';

const program = peerProgram();
program.kernels.forEach((kernel, i) => (kernel.waves = [16_384, 1_234_567, 3][i % 3]));
const TABLES = {
  "rocprofv3's": rocprofv3Tables(program).counter_collection.map((row) => {
    return { ...row, Counter_Value: Number(row.Counter_Value) };
  }),
  "rocprof's": rocprofRows(program),
};
const [rows] = Object.values(TABLES);

/** As a spreadsheet saves it, with quotes only where they are needed. */
function resaved(table, { separator = ',', end = '\n', name = String, number = String } = {}) {
  const cell = (value) => {
    const text = typeof value === 'string' ? value : number(value);
    return text.includes(separator) ? `"${text}"` : text;
  };
  const lines = [Object.keys(table[0]).map((key) => name(key)), ...table.map(Object.values)];
  return lines.map((cells) => cells.map(cell).join(separator) + end).join('');
}

const summarized = (content) => summaryOf(saved('table.csv', content));
const grouped = (mark) => (value) => value.toLocaleString('en').replaceAll(',', mark);

async function resultOf(content) {
  const summary = await summarized(content);
  const counters = summary.counters.map(({ name, kernel, total }) => [
    name.toUpperCase(),
    kernel,
    total,
  ]);
  return [codesOf(summary), summary.kernels, summary.devices, counters];
}

const HARMLESS = {
  semicolons: (table) => resaved(table, { separator: ';' }),
  'UTF-16 with tabs': (table) =>
    Buffer.from(`\ufeff${resaved(table, { separator: '\t', end: '\r\n' })}`, 'utf16le'),
  'a byte-order mark and CRLF': (table) => `\ufeff${resaved(table, { end: '\r\n' })}`,
  'CR, and no last line end': (table) => resaved(table, { end: '\r' }).trimEnd(),
  'lower case': (table) => resaved(table, { name: (key) => key.toLowerCase() }),
  'empty rows': (table) => `\n${resaved(table, { end: '\n\n,,,\n' })}`,
  'a title': (table) => `sep=;\nRun 3; "before"\n\n${resaved(table, { separator: ';' })}`,
  'empty columns': (table) => resaved(table, { end: ',,\n' }),
  'spaces around cells': (table) => resaved(table, { separator: '|' }).replaceAll('|', ' | '),
  'thousands as 1,234': (table) => resaved(table, { number: grouped(',') }),
  'thousands as 1.234': (table) => resaved(table, { separator: ';', number: grouped('.') }),
  'thousands as 1 234': (table) => resaved(table, { separator: ';', number: grouped('\u202f') }),
  'a repeated header': (table) => csvOf(table.slice(0, 2)) + csvOf(table.slice(2)),
};

for (const [whose, table] of Object.entries(TABLES)) {
  test(`${whose} table reads the same however it was saved`, async () => {
    const clean = await resultOf(csvOf(table));
    assert.deepEqual(clean[0], ['COMPLETENESS_UNKNOWN']);
    for (const [how, save] of Object.entries(HARMLESS))
      assert.deepEqual(await resultOf(save(table)), clean, how);
  });
}

const withTimes = (change) => ({
  number: (value) => (typeof value === 'bigint' ? change(value) : `${value}`),
});

test('times that were rounded are unknown, and the counters stay', async () => {
  for (const digits of [4, 14]) {
    const summary = await summarized(
      resaved(
        rows,
        withTimes((ns) => Number(ns).toExponential(digits).toUpperCase()),
      ),
    );
    assert.deepEqual(codesOf(summary), ['TIMES_ROUNDED', 'COMPLETENESS_UNKNOWN']);
    assert.match(
      summary.problems[0].message,
      /12 times that a spreadsheet rounded, as to 9\.1\d+E\+15/,
    );
    assert.deepEqual(summary.kernels.map(({ untimed, p50Ns }) => [untimed, p50Ns]).flat(), [
      3,
      null,
      3,
      null,
    ]);
    assert.equal(summary.counters.length, 2);
  }
});

test("a 16th digit that is always 0 is a spreadsheet's, unless the file is as the tool wrote it", async () => {
  const tens = (ns) => ns - (ns % 10n);
  const { problems } = await summarized(
    resaved(
      rows,
      withTimes((ns) => `${tens(ns)}`),
    ),
  );
  assert.match(problems[0].message, /only zeros after the 15th digit/);
  const ticks = rows.map((row) => {
    return {
      ...row,
      Start_Timestamp: tens(row.Start_Timestamp),
      End_Timestamp: tens(row.End_Timestamp),
    };
  });
  assert.deepEqual(codesOf(await summarized(csvOf(ticks))), ['COMPLETENESS_UNKNOWN']);
});

test('a row of totals is no kernel', async () => {
  const totals = { ...rows[0], Agent_Id: 'Total', Dispatch_Id: 21, Kernel_Name: '' };
  const { problems, kernels } = await summarized(resaved([...rows, totals]));
  assert.match(problems[0].message, /1 row with no name.* row 7 below it/);
  assert.deepEqual(
    kernels.map(({ count }) => count),
    [3, 3],
  );
});

test('a value that is not one number is named', async () => {
  for (const value of ['10,625', '#REF!']) {
    const { problems } = await summarized(resaved([{ ...rows[0], Counter_Value: value }]));
    assert.ok(problems[0].message.includes(`cannot be read as one number, such as "${value}"`));
  }
});

test('a column that was deleted is named', async () => {
  for (const column of ['Kernel_Name', 'Counter_Value']) {
    const row = { ...rows[0] };
    delete row[column];
    await assert.rejects(
      summarized(resaved([row])),
      new RegExp(`table.csv has no column ${column}$`),
    );
  }
});
