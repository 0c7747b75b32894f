// Writes a tiny language model in llama.cpp's GGUF format. Its weights are random, so it launches
// the kernels of a real model and says nothing that makes sense.

const ALIGNMENT = 32;
const TOKEN_TYPE = { normal: 1, unknown: 2, control: 3, byte: 6 };
const VALUE_TYPE = { uint32: 4, int32: 5, float32: 6, string: 8, array: 9 };

export const SHAPE = { layers: 4, width: 256, feedForward: 512, heads: 4, kvHeads: 2, tokens: 512 };

/** @param {ArrayBufferView} view */
const bytesOf = (view) => Buffer.from(view.buffer);

const ENCODE = {
  uint32: (/** @type {number} */ value) => bytesOf(Uint32Array.of(value)),
  int32: (/** @type {number} */ value) => bytesOf(Int32Array.of(value)),
  uint64: (/** @type {number} */ value) => bytesOf(BigUint64Array.of(BigInt(value))),
  float32: (/** @type {number} */ value) => bytesOf(Float32Array.of(value)),
  string: (/** @type {string} */ text) =>
    Buffer.concat([bytesOf(BigUint64Array.of(BigInt(Buffer.byteLength(text)))), Buffer.from(text)]),
};

/**
 * One key of the file's metadata, with a value or an array of values.
 * @param {string} key
 * @param {'uint32' | 'int32' | 'float32' | 'string'} type
 * @param {number | string | number[] | string[]} value
 */
function entry(key, type, value) {
  const encode = /** @type {(value: number | string) => Buffer} */ (ENCODE[type]);
  const typeCode = ENCODE.uint32(VALUE_TYPE[type]);
  const parts = Array.isArray(value)
    ? [ENCODE.uint32(VALUE_TYPE.array), typeCode, ENCODE.uint64(value.length), ...value.map(encode)]
    : [typeCode, encode(value)];
  return Buffer.concat([ENCODE.string(key), ...parts]);
}

/** A SentencePiece vocabulary. With a token for each byte, it can spell any prompt. */
function vocabulary() {
  const tokens = [
    { text: '<unk>', type: TOKEN_TYPE.unknown },
    { text: '<s>', type: TOKEN_TYPE.control },
    { text: '</s>', type: TOKEN_TYPE.control },
  ];
  for (let byte = 0; byte < 256; byte++) {
    const hex = byte.toString(16).toUpperCase().padStart(2, '0');
    tokens.push({ text: `<0x${hex}>`, type: TOKEN_TYPE.byte });
  }
  while (tokens.length < SHAPE.tokens) {
    tokens.push({ text: `▁w${tokens.length}`, type: TOKEN_TYPE.normal });
  }
  const [texts, types] = [tokens.map(({ text }) => text), tokens.map(({ type }) => type)];
  return [
    entry('tokenizer.ggml.model', 'string', 'llama'),
    entry('tokenizer.ggml.tokens', 'string', texts),
    entry('tokenizer.ggml.token_type', 'int32', types),
    entry('tokenizer.ggml.scores', 'float32', Array(tokens.length).fill(0)),
  ];
}

function metadata() {
  return [
    entry('general.architecture', 'string', 'llama'),
    entry('general.name', 'string', 'tiny random llama'),
    entry('llama.context_length', 'uint32', 1024),
    entry('llama.block_count', 'uint32', SHAPE.layers),
    entry('llama.embedding_length', 'uint32', SHAPE.width),
    entry('llama.feed_forward_length', 'uint32', SHAPE.feedForward),
    entry('llama.attention.head_count', 'uint32', SHAPE.heads),
    entry('llama.attention.head_count_kv', 'uint32', SHAPE.kvHeads),
    entry('llama.attention.layer_norm_rms_epsilon', 'float32', 1e-5),
    ...vocabulary(),
  ];
}

/**
 * The dimensions of each tensor, innermost first. Those with one are the scales of a norm.
 * @returns {[name: string, dimensions: number[]][]}
 */
function tensorShapes() {
  const { layers, width, feedForward, heads, kvHeads, tokens } = SHAPE;
  const kvWidth = (width / heads) * kvHeads;
  const layer = Object.entries({
    attn_norm: [width],
    attn_q: [width, width],
    attn_k: [width, kvWidth],
    attn_v: [width, kvWidth],
    attn_output: [width, width],
    ffn_norm: [width],
    ffn_gate: [width, feedForward],
    ffn_up: [width, feedForward],
    ffn_down: [feedForward, width],
  });
  const shapes = Object.entries({
    token_embd: [width, tokens],
    output_norm: [width],
    output: [width, tokens],
  });
  for (let index = 0; index < layers; index++) {
    for (const [name, dimensions] of layer) shapes.push([`blk.${index}.${name}`, dimensions]);
  }
  return shapes;
}

/** @typedef {(count: number, randomByte: () => number) => Buffer} Weights */

/** @type {Record<'F32' | 'F16' | 'Q4_0', { code: number, weights: Weights }>} */
const TENSOR_TYPES = {
  F32: { code: 0, weights: (count) => bytesOf(new Float32Array(count).fill(1)) },
  // Half-precision numbers of either sign, a little over 1/64.
  F16: {
    code: 1,
    weights: (count, randomByte) =>
      bytesOf(new Uint16Array(count).map(() => 0x2400 | randomByte() | ((randomByte() & 1) << 15))),
  },
  // A block of 32 weights is a half-precision scale, here 1/256, and 4 bits for each weight.
  Q4_0: {
    code: 2,
    weights(count, randomByte) {
      const blocks = Buffer.alloc((count / 32) * 18);
      for (let at = 0; at < blocks.length; at++) blocks[at] = randomByte();
      for (let at = 0; at < blocks.length; at += 18) blocks.writeUInt16LE(0x1c00, at);
      return blocks;
    },
  },
};

/** @param {Buffer} bytes */
const padded = (bytes) => Buffer.concat([bytes], Math.ceil(bytes.length / ALIGNMENT) * ALIGNMENT);

/**
 * The model file, which is the same every time.
 * @param {'Q4_0' | 'F16'} matrixType
 */
export function tinyLlama(matrixType) {
  let state = 1;
  const randomByte = () => (state = Math.imul(state, 1664525) + 1013904223) >>> 24;
  const [descriptions, data] = /** @type {Buffer[][]} */ ([[], []]);
  let offset = 0;
  for (const [name, dimensions] of tensorShapes()) {
    const { code, weights } = TENSOR_TYPES[dimensions.length === 1 ? 'F32' : matrixType];
    descriptions.push(
      Buffer.concat([
        ENCODE.string(`${name}.weight`),
        ENCODE.uint32(dimensions.length),
        ...dimensions.map(ENCODE.uint64),
        ENCODE.uint32(code),
        ENCODE.uint64(offset),
      ]),
    );
    const count = dimensions.reduce((product, length) => product * length);
    const bytes = padded(weights(count, randomByte));
    data.push(bytes);
    offset += bytes.length;
  }
  const entries = metadata();
  const version = 3;
  const counts = [ENCODE.uint64(descriptions.length), ENCODE.uint64(entries.length)];
  const header = [Buffer.from('GGUF'), ENCODE.uint32(version), ...counts];
  return Buffer.concat([padded(Buffer.concat([...header, ...entries, ...descriptions])), ...data]);
}
