// Turns what a runtime registers into metadata log entries.
import { MAX_CHUNK_BYTES } from '../../format/chunk-encoder.js';
import type { CommandOperationType } from '../../format/generated/records.js';
import { encodeLogEntry } from '../native/log-entries.js';
import { toUint64, wrongValue, type Uint64 } from '../../options/values.js';
import type { ExecutableFunction, Triple } from './events.js';
import { checkFunction } from './fields.js';

export interface FunctionOptions {
  /** It may be mangled. */
  name: string;
  workgroupSize?: Triple | undefined;
  constantCount?: number | undefined;
  bindingCount?: number | undefined;
  parameterCount?: number | undefined;
}

export interface ExecutableOptions {
  name?: string | undefined;
  functions: readonly (string | FunctionOptions)[];
  /** Copied, and written only with the families `executable-metadata` and `executable-traces`. */
  codeObject?: Uint8Array | undefined;
  /** Where the code object was loaded. */
  loads?:
    | readonly {
        device: number;
        loadDelta?: bigint | number | undefined;
        loadSize?: Uint64 | undefined;
      }[]
    | undefined;
}

export interface Executable {
  readonly id: number;
  readonly name: string;
  readonly functions: readonly ExecutableFunction[];
}

export interface CommandOptions {
  type: Exclude<CommandOperationType, 'none'>;
  function?: ExecutableFunction | undefined;
  flags?: number | undefined;
  bindingCount?: number | undefined;
  workgroupCount?: Triple | undefined;
  workgroupSize?: Triple | undefined;
  sourceOffset?: Uint64 | undefined;
  targetOffset?: Uint64 | undefined;
  length?: Uint64 | undefined;
}

export interface CommandBufferOptions {
  /** The queues that it may run on, which must be of one device. By default, any queue of device 0. */
  affinity?: Uint64 | undefined;
  /** IREE's bits. */
  mode?: Uint64 | undefined;
  categories?: Uint64 | undefined;
  /** An event's `commandIndex` is an index into these. */
  operations?: readonly CommandOptions[] | undefined;
}

function codeObjectEntries(id: bigint, { codeObject, loads = [] }: ExecutableOptions): Buffer[] {
  const ids = { executableId: id, codeObjectId: id };
  const entries = loads.map(({ device, loadDelta = 0, loadSize = 0 }, index) => {
    const name = `registerExecutable: loads[${index}]`;
    const delta = Number.isSafeInteger(loadDelta) ? BigInt(loadDelta) : loadDelta;
    if (typeof delta !== 'bigint' || BigInt.asIntN(64, delta) !== delta) {
      throw wrongValue(`${name}.loadDelta`, 'a signed 64-bit integer', loadDelta);
    }
    const load = { device, loadDelta: delta, loadSize: toUint64(`${name}.loadSize`, loadSize) };
    return encodeLogEntry('executable-code-object-loads', { ...ids, ...load });
  });
  if (codeObject === undefined) return entries;
  if (!(codeObject instanceof Uint8Array) || codeObject.length > MAX_CHUNK_BYTES / 2) {
    const expected = `a Uint8Array of at most ${MAX_CHUNK_BYTES >> 21} MiB`;
    throw wrongValue('registerExecutable: codeObject', expected, codeObject);
  }
  return [encodeLogEntry('executable-code-objects', { ...ids, data: codeObject }), ...entries];
}

export function describeExecutable(
  id: number,
  options: ExecutableOptions,
): { executable: Executable; entries: Buffer[] } {
  const [executableId, name] = [BigInt(id), options.name ?? ''];
  const described = options.functions.map((f) => (typeof f === 'string' ? { name: f } : f));
  const entries = [
    encodeLogEntry('executables', {
      executableId,
      name,
      functionCount: described.length,
      hostTimeNs: process.hrtime.bigint(),
    }),
    ...codeObjectEntries(executableId, options),
    ...described.map((f, functionOrdinal) =>
      encodeLogEntry('executable-functions', {
        ...f,
        executableId,
        functionOrdinal,
        workgroupSize: f.workgroupSize?.slice(),
      }),
    ),
  ];
  const functions = described.map((f, ordinal) =>
    Object.freeze({ name: f.name, executableId: id, ordinal }),
  );
  return { executable: { id, name, functions }, entries };
}

export function describeCommandBuffer(
  id: number,
  device: number,
  queueAffinity: bigint,
  options: CommandBufferOptions,
): Buffer[] {
  const commandBufferId = BigInt(id);
  const wide = (name: string, value: Uint64 = 0): bigint =>
    toUint64(`registerCommandBuffer: ${name}`, value);
  const operations = (options.operations ?? []).map((operation, commandIndex) => {
    const [name, target] = [`operations[${commandIndex}]`, operation.function];
    if (target !== undefined) checkFunction(`registerCommandBuffer: ${name}`, target);
    return encodeLogEntry('command-operations', {
      commandBufferId,
      commandIndex,
      type: operation.type,
      flags: operation.flags,
      executableId: BigInt(target?.executableId ?? 0),
      functionOrdinal: target?.ordinal,
      bindingCount: operation.bindingCount,
      workgroupCount: operation.workgroupCount?.slice(),
      workgroupSize: operation.workgroupSize?.slice(),
      sourceOffset: wide(`${name}.sourceOffset`, operation.sourceOffset),
      targetOffset: wide(`${name}.targetOffset`, operation.targetOffset),
      length: wide(`${name}.length`, operation.length),
    });
  });
  const mode = wide('mode', options.mode);
  const commandCategories = wide('categories', options.categories);
  const buffer = { commandBufferId, device, queueAffinity, mode, commandCategories };
  return [encodeLogEntry('command-buffers', buffer), ...operations];
}
