// What a runtime call does, told from its name, since other tools record no more. The patterns fit
// HIP's names and CUDA's, with or without their suffixes for per-thread streams and versions.
import { CALL_KIND, COPY_DIRECTION } from '../../format/generated/layouts.js';

export interface CallTraits {
  /** A `CALL_KIND`. Only the `other` kind is left out of a capture. */
  kind: number;
  waits: boolean;
  /** It only reads or sets state, so no work on a device can refer to it. */
  inert: boolean;
  launchesGraph: boolean;
  /** Its grid counts work-items, where that of any other launch counts workgroups. */
  gridInWorkItems: boolean;
  /** 1 if it begins to capture a stream into a graph, and -1 if it ends that. */
  captures: number;
  /** A `COPY_DIRECTION`, if the name tells. */
  direction: number;
}

const KINDS: [RegExp, keyof typeof CALL_KIND][] = [
  [/^(Ext|Hcc|Drv)?(Module)?Launch(?!HostFunc)|^GraphLaunch/, 'launch'],
  [/^(Device|Stream|Event|Ctx|Thread)Synchronize/, 'wait'],
  [/^(Drv)?Mem(cpy|set|Prefetch)/, 'copy'],
  [/^(Ext)?Malloc|^Host(Malloc|Alloc|Register)|^Mem(Alloc|Create|HostAlloc)/, 'allocate'],
  [/^(Array|Array3D|MipmappedArray)Create/, 'allocate'],
  [/^Free|^Host(Free|Unregister)|^Mem(Free|Release)|^(Mipmapped)?ArrayDestroy/, 'free'],
  [/^(Module|Library)Load/, 'load'],
];

/** By the number of a `hipMemcpyKind`. */
export const DIRECTION_OF_KIND: readonly (number | undefined)[] = [
  COPY_DIRECTION['host-to-host'],
  COPY_DIRECTION['host-to-device'],
  COPY_DIRECTION['device-to-host'],
  COPY_DIRECTION['device-to-device'],
];

/** The `COPY_DIRECTION` in a name such as `HtoD`, `CopyHostToDevice` or `MEMORY_COPY_HOST_TO_DEVICE`. */
export function directionIn(name: string): number {
  if (/PtoP|Peer/.test(name)) return COPY_DIRECTION.peer;
  const [, from, to] =
    /([HDA])to([HDA])/.exec(name) ?? /(h|d)(?:ost|evice)_?to_?(h|d)/i.exec(name) ?? [];
  if (!from) return COPY_DIRECTION.none;
  const onDevice = (side: string): number => Number(side.toUpperCase() !== 'H');
  return DIRECTION_OF_KIND[2 * onDevice(from) + onDevice(to)] as number;
}

export function callTraits(name: string): CallTraits {
  const verb = /^(?:hip|cuda|cu)([A-Z]\w*)/.exec(name)?.[1] ?? '';
  const kind = KINDS.find(([pattern]) => pattern.test(verb))?.[1] ?? 'other';
  // A fill returns early even without `Async`, and so does a copy between two GPUs.
  const blocks = /^(Drv)?Memcpy(?!Peer|DtoD)|^Free|^HostFree|^MemFree/.test(verb);
  return {
    kind: CALL_KIND[kind],
    waits: kind === 'wait' || (blocks && !verb.includes('Async')),
    inert: kind === 'other' && /^__|[a-z](Get|Set|Is|Peek)[A-Z]|Query/.test(name),
    launchesGraph: verb.startsWith('GraphLaunch'),
    gridInWorkItems: /^(Ext|Hcc)ModuleLaunch/.test(verb),
    captures: Number(/^StreamBeginCapture/.test(verb)) - Number(/^StreamEndCapture/.test(verb)),
    direction: kind === 'copy' ? directionIn(verb) : COPY_DIRECTION.none,
  };
}
