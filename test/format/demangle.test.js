import assert from 'node:assert/strict';
import { test } from 'node:test';
import { root, run } from '../../scripts/tools.js';
import { demangle, stripDescriptorSuffix } from '../../dist/base/demangle.js';

const DECLARATIONS = {
  _Z6reduceIfEvPT_: 'void reduce<float>(float*)',
  _Z1kPDF16_PDh: 'k(_Float16*, half*)',
  _Z1kPDF16bPu6__bf16S1_: 'k(std::bfloat16_t*, __bf16*, __bf16*)',
  _Z1kPU3AS1KDv4_fPU3AS3S_: 'k(float vector[4] const AS1*, float vector[4] AS3*)',
  _Z4nameB5cxx11v: 'name[abi:cxx11]()',
  _Z1kIZ4mainEUlfE0_EvT_: "void k<main::'lambda0'(float)>(main::'lambda0'(float))",
  _ZZ4mainENK3$_0clIiEEDaT_: 'auto main::$_0::operator()<int>(int) const',
  _Z1kIJRifEEvDpOT_: 'void k<int&, float>(int&, float&&)',
  _Z1kITpTniJEEv3SeqIJXspT_EEE: 'void k<>(Seq<>)',
  _Z1kI5TupleJifEEvT_IJDpT0_EEDpPS2_: 'void k<Tuple, int, float>(Tuple<int, float>, int*, float*)',
  _Z1kILi8EEv1BIXaagtT_Li2ELb1EEE: 'void k<8>(B<(8 > 2) && true>)',
  _Z1kILf3fc00000ELDF16_3c00EEvv: 'void k<0x1.8p+0f, (_Float16)[3c00]>()',
  _ZNK1AcvPT_IiEEv: 'A::operator int*<int>() const',
  _ZNK1AcvSt6vectorIiSaIiEEEv: 'A::operator std::vector<int, std::allocator<int>>() const',
  _ZN1nW4coreW4math1kENS_S1_1AE: 'n::k@core.math(n::A@core.math)',
  _Z7größev: 'größe()',
  '_Z1kPf.clone.1': 'k(float*) (.clone.1)',
  '_ZL1kv.intern.5f3a': 'k() (.intern.5f3a)',
  _ZL1kPf__intern__5f3a: 'k(float*) (__intern__5f3a)',
  _Z1kPf$jit$4217$: 'k(float*) ($jit$4217$)',
};

for (const [symbol, declaration] of Object.entries(DECLARATIONS)) {
  test(`reads ${symbol}`, () => {
    assert.equal(demangle(symbol), declaration);
    assert.equal(demangle(`${symbol}.kd`), declaration);
  });
}

test('leaves other names as they are, less the descriptor suffix', () => {
  const unmangled = ['', 'f', 'i', 'Pf', 'a,"b"', 'Cijk_Ailk_Bljk_HHS', '__Z1kv'];
  const malformed = ['_Z', '_Z9short', '_Z1kS_', '_Z1kT_', '_Z1kP', '_Z1kv!', '_ZN1a1b', '_Zebra'];
  for (const name of [...unmangled, ...malformed]) {
    assert.equal(demangle(name), name);
    assert.equal(demangle(`${name}.kd`), name);
  }
  assert.equal(stripDescriptorSuffix('_Z1kv.kd.kd'), '_Z1kv.kd');
});

test('reads names of 64 KiB, long or wide', () => {
  const long = 'k'.repeat(65536);
  assert.equal(demangle(`_Z${long.length}${long}v`), `${long}()`);
  const numbers = Array.from({ length: 10_000 }, (_, i) => i);
  const list = numbers.join(', ');
  const symbol = `_Z1kIJ${numbers.map((i) => `Li${i}E`).join('')}EEv3SeqIJXspT_EEE`;
  assert.ok(symbol.length > 65536);
  assert.equal(demangle(symbol), `void k<${list}>(Seq<${list}>)`);
});

test('reads templates nested 500 deep', () => {
  const symbol = `_Z1k${'N1n1AI'.repeat(500)}i${'EE'.repeat(500)}`;
  assert.equal(demangle(symbol), `k(${'n::A<'.repeat(500)}int${'>'.repeat(500)})`);
});

/** Runs `body` in a fresh process that has `demangle`, little memory and a deadline. */
function isolated(body) {
  const script = `import { demangle } from './dist/base/demangle.js'; ${body}`;
  const flags = ['--max-old-space-size=192', '--input-type=module', '-e', script];
  return run(process.execPath, flags, { cwd: root, timeout: 60_000 }).trim();
}

test('loads the grammar only for a mangled name', () => {
  const counts = isolated(`
    const { cache } = (await import('node:module')).createRequire(import.meta.url);
    for (const name of ['plain.kd', '_Z1kv']) {
      demangle(name);
      console.log(Object.keys(cache).some((file) => !file.endsWith('/lazy.cjs')));
    }`);
  assert.equal(counts, 'false\ntrue');
});

function hostileNames() {
  const n = 100_000;
  const earlier = (index) => `S${index.toString(36).toUpperCase()}_`;
  const doubling = Array.from({ length: 200 }, (_, i) => `S_I${earlier(i).repeat(2)}E`).join('');
  const wide = `_Z1kIJ${'i'.repeat(n)}EEv`;
  return [
    `_Z1k1AIiE${doubling}`,
    `_Z1k${n}${'A'.repeat(n)}${'S_'.repeat(n)}`,
    `${wide}${'DpT_'.repeat(n)}`,
    `${wide}${'PT_'.repeat(n)}`,
    `${wide}Dp${'A1_'.repeat(500)}T_`,
    `${wide}DT${'ng'.repeat(500)}T_E`,
    `_Z${'N1AcvPT_IL_Z'.repeat(60)}1kv${'EEEv'.repeat(60)}`,
    `_Z1k${'9'.repeat(n)}x`,
    ...['P', 'K', 'U1a', 'F', '1AI', 'Z', 'NUl', 'N1ACI1', 'Dv1_'].map(
      (s) => `_Z1k${s.repeat(n)}i`,
    ),
    ...['J', 'L_Z1kI', 'Tt', 'TnN1AI', 'Tk1AI'].map((s) => `_Z1kI${s.repeat(n)}i`),
    ...['ng', 'il', 'sr1AIX', 'rqX'].map((s) => `_Z1kDT${s.repeat(n)}`),
    `_Z${'Th0_'.repeat(n)}1kv`,
  ];
}

test('gives up on names that explode or nest without end, in bounded memory', () => {
  const verdicts = isolated(
    `console.log((${hostileNames})().map((s) => demangle(s) === s).join())`,
  );
  assert.deepEqual(
    verdicts.split(','),
    hostileNames().map(() => 'true'),
  );
});
