import type { Gpu } from '../hip/gpu.js';
import type { Launch } from '../hip/launch.js';
import type { Allocation } from '../hip/memory.js';
import type { Triple } from '../hip/shape.js';
import { EventSet, type Stream } from '../hip/stream.js';
import { inPieces, readAllocations, sameContents } from './fixture.js';
import type { AllocationBytes, Fixture } from './fixture.js';
import { lineError } from './manifest.js';
import type { TimedSample } from './comparison.js';

const PREP_BLOCK: Triple = [128, 1, 1];

export type Timing = 'dispatch' | 'events';

/** One module's kernel, ready to run. */
export interface Contender {
  launch: Launch;
  /** Each allocation as the kernel finds it: the fixture's, after the module's own prep. */
  inputs: AllocationBytes[];
  prepared: boolean;
}

/** A fixture on a GPU. Contenders share its allocations, so that placement favours neither. */
export class LoadedFixture {
  readonly #stream: Stream;
  readonly #allocations: Allocation[];
  readonly #original: AllocationBytes[];
  readonly #args: Buffer;
  readonly #events: EventSet;

  constructor(
    private readonly gpu: Gpu,
    private readonly fixture: Fixture,
    private readonly timing: Timing,
    mostLaunches: number,
  ) {
    for (const { line, id, size } of fixture.allocs) {
      if (size <= gpu.memoryBytes / 2) continue;
      const limit = `over half of device memory (${gpu.memoryBytes} bytes)`;
      throw lineError(fixture.file, line, `alloc ${id} is ${size} bytes, which is ${limit}`);
    }
    this.#allocations = fixture.allocs.map(({ size }) => gpu.allocate(size));
    this.#original = readAllocations(fixture);
    this.#args = Buffer.from(fixture.args);
    for (const { argsOffset, alloc, offset } of fixture.pointers) {
      this.#args.writeBigUInt64LE(this.#allocations[alloc].address + BigInt(offset), argsOffset);
    }
    this.#stream = gpu.createStream();
    this.#events = new EventSet(gpu.context, timing === 'dispatch' ? 2 * mostLaunches : 2);
  }

  /** Loads a module, which stays resident, and runs its prep kernel if it has one. */
  loadModule(file: string, grid: Triple, block: Triple, prepBlocks: number): Contender {
    const { gpu, fixture } = this;
    const [args, module] = [this.#args, gpu.loadModule(file)];
    const [kernel, { sharedBytes }] = [module.kernel(fixture.kernel), fixture];
    const launch = gpu.prepareLaunch({ kernel, grid, block, sharedBytes, args });
    const prep = module.findKernel(`${fixture.kernel}_prep`);
    if (!prep) return { launch, inputs: this.#original, prepared: false };
    this.restore(this.#original);
    this.#stream.launch(
      gpu.prepareLaunch({ kernel: prep, grid: [prepBlocks, 1, 1], block: PREP_BLOCK, args }),
    );
    this.#stream.synchronize();
    return { launch, inputs: this.read(this.#original), prepared: true };
  }

  /** Uploads all allocations, or those whose indices are given. */
  restore(inputs: AllocationBytes[], indices: Iterable<number> = inputs.keys()): void {
    for (const index of indices) {
      let offset = 0;
      for (const piece of inputs[index]) {
        this.#allocations[index].write(piece, offset);
        offset += piece.length;
      }
    }
  }

  /**
   * Downloads all allocations. Where one equals its entry in `known`, that entry is returned, so that
   * `===` tells whether it has changed.
   */
  read(known: AllocationBytes[]): AllocationBytes[] {
    return this.#allocations.map((allocation, index) => {
      const now = inPieces(allocation.byteLength, (at, length) => allocation.read(at, length));
      return sameContents(known[index], now) ? known[index] : now;
    });
  }

  /** Makes `launches` launches in a row, and waits for them. */
  time({ launch }: Contender, launches: number): TimedSample {
    const [stream, events] = [this.#stream, this.#events];
    const spans = this.timing === 'dispatch' ? launches : 1;
    const begin = process.hrtime.bigint();
    if (this.timing === 'dispatch') {
      // HIP promises nothing of an interval between the events of two launches.
      for (let i = 0; i < launches; i++) {
        stream.launchBetween(launch, events.handles[2 * i], events.handles[2 * i + 1]);
      }
    } else {
      events.record(0, stream);
      for (let i = 0; i < launches; i++) stream.launch(launch);
      events.record(1, stream);
    }
    stream.synchronize();
    const hostNs = Number(process.hrtime.bigint() - begin);
    let deviceNs = 0;
    for (let i = 0; i < spans; i++) {
      const ns = events.elapsedNs(2 * i, 2 * i + 1) ?? NaN;
      deviceNs += ns > 0 ? ns : NaN;
    }
    return { deviceNs, hostNs };
  }
}
