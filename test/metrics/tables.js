// Builds `gpu_metrics` tables as a C compiler lays out the driver's structs: from the order and
// sizes of their members, where the decoder has only offsets.

// A member is `name:bytes`, or `name:bytes*count` for an array. Those not decoded have no name.
const discreteClocks = ':2*7 gfxclk:2 :2 uclk:2 :2*4 throttle:4 :2';
const discrete = `edge:2 hotspot:2 mem:2 :2*3 gfx:2 umc:2 :2 power:2 :8*2 ${discreteClocks} :2*3 :4*2 :2*4`;
const mi300 = 'hotspot:2 mem:2 :2 power:2 gfx:2 umc:2';
const links = ':4 :2*4 :4*2 :8*5';
const mi300Clocks = ':8 gfxclk:2*8 :2*12 uclk:2 :2';
const mi300WithLinkStatus = `${mi300} :8*3 :4*6 ${links} :4*2 :8*16 :2*9 ${mi300Clocks}`;
const apuSensors = 'edge:2 :2*11 gfx:2 :2';
const apuRest =
  'power:2 :2*11 meanGfxclk:2 :2 meanUclk:2 :2*3 gfxclk:2 :2 uclk:2 :2*13 throttle:4 :2';
const apu = `${apuSensors} :8 ${apuRest} :2*3`;

/** Each version's `sizeof`, as compiled from the driver's definitions, and its members. */
export const LAYOUTS = {
  '1.0': [80, `:8 edge:2 hotspot:2 mem:2 :2*3 gfx:2 umc:2 :2 power:2 :4 ${discreteClocks} :1*2`],
  1.1: [96, discrete],
  1.2: [104, `${discrete} :8`],
  1.3: [120, `${discrete} :8 :2*4 commonThrottle:8`],
  1.4: [288, `${mi300} :2*4 :8*2 :4 ${links} :8*16 ${mi300Clocks}`],
  1.5: [360, `${mi300} :2*36 :8*2 :4 ${links} :4*2 :8*16 ${mi300Clocks}`],
  1.6: [1664, `${mi300} :8*2 :4*6 ${links} :4*2 :8*16 ${mi300Clocks} :8*168 :4`],
  1.7: [2208, `${mi300WithLinkStatus} :8*232 :4`],
  1.8: [3872, `${mi300WithLinkStatus} :8*440 :4`],
  '2.0': [120, `:8 ${apuSensors} ${apuRest} :2`],
  2.1: [120, apu],
  2.2: [128, `${apu} commonThrottle:8`],
  2.3: [152, `${apu} commonThrottle:8 :2*12`],
  2.4: [168, `${apu} commonThrottle:8 :2*18`],
  '3.0': [
    264,
    'edge:2 :2*18 gfx:2 :2*29 :8 power:4 :2 :4*4 :2*19 meanGfxclk:2 :2*5 meanUclk:2 :2*19 :4*8',
  ],
};

const alignUp = (offset, alignment) => Math.ceil(offset / alignment) * alignment;

function integer(value, bytes) {
  const image = Buffer.alloc(8);
  image.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
  return image.subarray(0, bytes);
}

/** Puts the header on `body`. */
export const withHeader = (version, body) =>
  Buffer.concat([integer(4 + body.length, 2), Buffer.from(version.split('.').map(Number)), body]);

/** A table with `values` by member name, and all else unmeasured. */
export function table(version, values) {
  const bytes = Buffer.alloc(4096, 0xff);
  let offset = 4;
  for (const member of LAYOUTS[version][1].split(' ')) {
    const [name, width, count = 1] = member.split(/[:*]/);
    offset = alignUp(offset, width);
    if (name in values) integer(values[name], Number(width)).copy(bytes, offset);
    offset += width * count;
  }
  return withHeader(version, bytes.subarray(4, alignUp(offset, 8)));
}

const TYPES = ['u8', 's8', 'u16', 's16', 'u32', 's32', 'u64', 's64'];

/** A version 1.9 table. */
export function attributeList(attributes) {
  const entries = attributes.flatMap(({ id, unit, type = 'u16', values }) => [
    integer((unit << 24) | (TYPES.indexOf(type) << 20) | (id << 10) | values.length, 8),
    ...values.map((value) => integer(value, type.slice(1) / 8)),
  ]);
  return withHeader('1.9', Buffer.concat([integer(attributes.length, 4), ...entries]));
}
