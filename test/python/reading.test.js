// halprof.summary and halprof.table.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { TABLE_NAMES } from '../../dist/export/formats.js';
import { root } from '../../scripts/tools.js';
import { scratchFolder } from '../record/programs.js';
import { gpuSession } from '../support/gpu-session.js';
import { HOSTILE_NAMES } from '../support/hostile-names.js';
import { pytorchPrefix } from '../support/environments.js';
import { succeed } from '../support/python.js';
import { csvRowsOf, summaryOf } from '../support/reading.js';
import { requirement } from '../support/requirements.js';

const { value: python, skip } = requirement(() => `${pytorchPrefix()}/bin/python`);
const HIP = `${root}/test/release/captures/hip.halprof`;

/** The value of `result`, after statements that find their arguments in `paths`. */
function evaluate(statements, paths, options) {
  const source = `import halprof, json, pathlib, sys\npaths = sys.argv[1:]\n${statements}\nprint(json.dumps(result))`;
  return JSON.parse(succeed([python, '-c', source, ...paths], options).stdout);
}

test('summary gives the JSON, of one file or several, with options', { skip }, async () => {
  const cwd = scratchFolder();
  const rows = [
    ['a', 0, 10],
    ['b', 20, 30],
    ['b', 2000, 2010],
  ];
  fs.copyFileSync(gpuSession().dispatch(rows).end().write(), `${cwd}/-odd name`);
  const [whole, selected] = evaluate(
    `result = [halprof.summary(pathlib.Path(paths[0])),
               halprof.summary(paths, name="b", from_="1us", rank=None, strict=False, full_names=True)]`,
    [HIP, '-odd name'],
    { cwd },
  );
  assert.deepEqual(whole, await summaryOf(HIP));
  assert.deepEqual(
    selected.kernels.map(({ name, count }) => [name, count]),
    [['b', 1]],
  );
});

test("each table has CSV's columns and values, even with no rows", { skip }, async () => {
  const tables = evaluate(
    `result = [{column: ["" if v is None else str(v) for v in values]
                for column, values in halprof.table(paths[0], table=name).items()} for name in paths[1:]]`,
    [HIP, ...TABLE_NAMES],
  );
  for (const [i, table] of TABLE_NAMES.entries()) {
    const [columns, rows] = [Object.entries(tables[i]), await csvRowsOf(HIP, { table })];
    assert.ok(columns.length > 5);
    const rowAt = (_, at) => Object.fromEntries(columns.map(([name, cells]) => [name, cells[at]]));
    // A column of doubles holds floats, even where they are whole.
    if (table === 'metrics') for (const row of rows) row.value += '.0';
    assert.deepEqual(columns[0][1].map(rowAt), rows);
  }
});

test('the types name every table', () => {
  const source = fs.readFileSync(`${root}/python/halprof/_reading.py`, 'utf8');
  assert.deepEqual(/_TableName = Literal\[(.*?)\]/s.exec(source)[1].match(/\w+/g), TABLE_NAMES);
});

test('pandas gets exact integers, and text as it was, over many batches', { skip }, () => {
  const names = [...HOSTILE_NAMES, '123', 'NaN', "'=quoted"];
  const rows = Array.from({ length: 12_000 }, (_, i) => [
    names[i % names.length],
    10 * i,
    10 * i + 7,
  ]);
  const result = evaluate(
    `import pandas
frame = pandas.DataFrame(halprof.table(paths[0], "kernels"))
result = [frame.groupby("name", sort=False).duration_ns.sum().to_dict(),
          str(frame.start_tick.iloc[-1]), str(frame.start_ns.dtype), bool(frame.graph.isna().all())]`,
    [gpuSession().dispatch(rows).end().write()],
  );
  const totals = Object.fromEntries(names.map((name) => [name, 7000]));
  assert.deepEqual(result, [totals, `${2n ** 63n + 119_991n}`, 'int64', true]);
});

test('a fault is an error that names it, and an incomplete capture a warning', { skip }, () => {
  const [missing, option, name, warning] = evaluate(
    `import warnings
warnings.simplefilter("error")
result = []
for read in [lambda: halprof.summary("nowhere.halprof"), lambda: halprof.summary(paths[0], rnak=1),
             lambda: halprof.table(paths[0], "kernel"), lambda: halprof.table(paths[0])]:
    try: read()
    except (halprof.Error, halprof.IncompleteCaptureWarning) as error: result.append(repr(error))`,
    [`${root}/test/release/captures/drops.halprof`],
  );
  assert.match(missing, /^Error\(.*nowhere\.halprof/);
  assert.match(option, /^Error\(.*--rnak.*--rank/);
  assert.match(name, /^Error\(.*'kernel'.*kernels/);
  assert.match(warning, /^IncompleteCaptureWarning\(.*RECORDS_DROPPED/);
});
