import { gpuSession } from './gpu-session.js';

export const HOSTILE_NAMES = [
  '<img src=x onerror="document.title=1"><script>document.title=2</script>',
  '"><svg onload=alert(1)>&amp;',
  '=cmd|"/c calc"!A1',
  ' +1',
  '-1',
  '@SUM(A1)',
  'a,"b";=1\r\nc',
  '\x1b]0;title\x07\x1b[2J\x9b31m\u202egnp',
  '核'.repeat(300),
];

/** A capture with each of those names wherever a program can put text. */
export function hostileCapture() {
  const [markup] = HOSTILE_NAMES;
  const everything = HOSTILE_NAMES.slice(0, -1).join('');
  const gpu = gpuSession({ hostName: HOSTILE_NAMES[2], devices: [{ name: everything }] });
  const { session } = gpu;
  session.add('processes', [{ pid: 1, title: everything }]);
  session.add('problems', [{ code: markup, message: everything.replaceAll('<', ' <') }]);
  session.add(
    'range-events',
    HOSTILE_NAMES.map((name, i) => ({ type: 'begin', rangeId: BigInt(i + 1), name })),
  );
  session.add('device-metric-descriptors', [{ metricId: 1n, name: HOSTILE_NAMES[1] }]);
  session.add('device-metric-samples', [
    { device: 0, hostTimeBeginNs: gpu.host(1), values: [{ metricId: 1n }] },
  ]);
  gpu.dispatch(
    HOSTILE_NAMES.map((name, i) => [name, 100 * i, 100 * i + 50 - i, { rangeId: BigInt(i + 1) }]),
  );
  return gpu.dispatch([[everything, 0, 0]], { type: 'unfinished-dispatches' }).end();
}
