import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shortNames, streamingShortNames } from '../../dist/base/short-name.js';
import { fitNames, widthOf } from '../../dist/report/fit-names.js';
import { gpuSession } from '../support/gpu-session.js';
import { seededRandom } from '../support/random.js';
import { halprof } from '../support/reading.js';

const shown = (...names) => names.map(shortNames(names));
const tensile = (tile, tuning) =>
  `Cijk_Alik_Bljk_BBS_BH_Bias_UserArgs_${tile}_MI16x16x1_${'AFC1_'.repeat(40)}${tuning}_WG16_4_4`;
const elementwise = (functor) =>
  `void at::native::vectorized_elementwise_kernel<4, ${functor}, std::array<char*, 2ul> >` +
  `(int, ${functor}, std::array<char*, 2ul>)`;
const lambda = 'at::native::copy_impl(at::TensorIteratorBase&)::{lambda()#3}::operator()() const';

test('a short name keeps what says most', () => {
  for (const [name, expected] of [
    ['void gemm<float, 16>(float*)', 'gemm<float, 16>'],
    ['scale(float*, int)', 'scale'],
    ['void lib::(anonymous namespace)::norm<lib::Half>(int) [clone .intern.1f]', 'norm<Half>'],
    ['void mul_mat<(ggml_type)12, 128ul, false>(char const*)', 'mul_mat<12, 128, false>'],
    ['void unary<&(op_silu(float)), float>(float*)', 'unary<op_silu, float>'],
    [`void tiles::kentry<1, tiles::Norm<${'int, '.repeat(2000)}int> >(int)`, 'tiles::kentry<Norm>'],
    [tensile('MT16x16x256', 'SK0'), 'Cijk_Alik_Bljk_BBS…MT16x16x256'],
    [
      elementwise('at::native::BinaryFunctor<float, at::native::MulFunctor<float> >'),
      'vectorized_elementwise_kernel<MulFunctor>',
    ],
    [
      elementwise(`at::native::wrap<${lambda}::{lambda(float)#1}>(int)::{lambda(int)#1}`),
      'vectorized_elementwise_kernel<copy_impl>',
    ],
  ]) {
    assert.deepEqual(shown(name), [expected]);
  }
});

test('names that people chose are left alone', () => {
  const names = ['aten::add', 'layer(3)', 'my kernel (fast)', '(copy)', 'a<b', 'f("x")', '', '))'];
  assert.deepEqual(shown(...names), names);
});

test('names with one label add the words in which they differ', () => {
  const fills = ['float', 'unsigned int', 'unsigned long'].map((type) =>
    elementwise(`at::native::FillFunctor<${type}>`),
  );
  assert.deepEqual(
    shown(...fills).map((name) => name.replace('vectorized_elementwise_kernel<FillFunctor>', '')),
    [' [float]', ' [unsigned int]', ' [unsigned long]'],
  );
  assert.deepEqual(shown('a::f(int)', 'b::f(int)', 'b::f(long)'), [
    'f [int a::]',
    'f [int b::]',
    'f [long]',
  ]);
  const tuned = ['SK0', 'SK3', 'SK0'].map((tuning) => tensile('MT8x8x8', tuning));
  const label = 'Cijk_Alik_Bljk_BBS…MT8x8x8';
  assert.deepEqual(shown(...tuned), [`${label} [SK0]`, `${label} [SK3]`, `${label} [SK0]`]);
  assert.deepEqual(tuned.map(streamingShortNames()), [label, `${label} [SK3]`, label]);
  assert.deepEqual(tuned.map(shortNames(tuned, { fullNames: true })), tuned);
  assert.deepEqual(tuned.map(streamingShortNames({ fullNames: true })), tuned);
});

test('names that differ look different, in any order and at any width', () => {
  const pieces = ['void ', 'f', 'f', '::', '<', '>', '(int)', ' [a]', '…', '核', '🙂', '_', '1'];
  pieces.push('x'.repeat(50), 'y'.repeat(30));
  for (let seed = 1; seed <= 60; seed++) {
    const random = seededRandom(seed);
    const pick = () => pieces[Math.floor(random() * pieces.length)];
    const text = () => Array.from({ length: 1 + random() * 6 }, pick).join('');
    const forms = [text, () => elementwise(text()), () => tensile('MT8x8x8', text())];
    const names = [...new Set(Array.from({ length: 90 }, (_, i) => forms[i % 3]()))];
    const short = shown(...names);
    assert.deepEqual(names.map(shortNames(names.toReversed())), short);
    const width = 12 + (seed % 30);
    const fitted = fitNames(short, width);
    for (const list of [short, names.map(streamingShortNames()), fitted]) {
      assert.equal(new Set(list).size, names.length, `seed ${seed}`);
      assert.ok(list.every((name) => name.isWellFormed() && name.length < 160));
    }
    assert.ok(fitted.every((name) => widthOf(name) <= width));
  }
});

test('the terminal shows short names, and whole ones on request; JSON has them whole', () => {
  const names = ['SK0', 'SK3'].map((tuning) => tensile('MT16x16x256', tuning));
  const file = gpuSession()
    .dispatch(names.map((name, i) => [name, 1000 * i + 1, 1000 * i + 500]))
    .end()
    .write();
  const env = { ...process.env, COLUMNS: '80' };
  for (const command of [
    ['summary', file],
    ['diff', file, file],
  ]) {
    const output = (...flags) => halprof([...command, ...flags], { env }).stdout;
    const short = output();
    assert.ok(short.split('\n').every((line) => line.length <= 80));
    assert.match(short, /Cijk_.*\[SK0\]\n.*Cijk_.*\[SK3\]\n/);
    for (const whole of [output('--full-names'), output('--json')]) {
      assert.ok(names.every((name) => whole.includes(name)));
    }
  }
});
