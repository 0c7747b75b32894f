import path from 'node:path';
import { HalprofError, precondition, wrapError } from '../../base/errors.js';
import type { SessionResult } from '../../model/problems.js';
import { ENDPOINT_VARIABLE, EXCUSES_VARIABLE } from '../generated/protocol.js';
import { addon, libraryPath } from '../native/addon.js';
import { checkOptions } from '../../options/check.js';
import { checkCallback, checkPath } from '../../options/values.js';
import { Channel } from '../recorder/channel.js';
import { GateSlot, createGate } from '../recorder/gate.js';
import { Producer } from '../recorder/producer.js';
import { PrivateEndpoint, toolVariables } from './endpoint.js';
import { Excuses } from './excuses.js';
import { atExit } from './exit.js';
import { settingsOf, type ProfilingOptions } from './options.js';
import {
  PhysicalDevices,
  type PhysicalDevice,
  type PhysicalDeviceOptions,
} from './physical-devices.js';
import { preloadVariables } from './preload.js';
import { ProviderSet, type ProvidedFamily, type Provider } from './providers.js';
import { noStatus, Requests, type Request } from './requests.js';
import { ActiveSession, idleSession, type Session } from './session.js';

export interface DeviceOptions {
  /** `auto`, the default, picks `host` only where no AMD GPU exists. An unusable one is an error. */
  driver?: 'auto' | 'amdgpu' | 'host' | undefined;
  /** How many queues each device has in an affinity mask; 2 by default. */
  queuesPerDevice?: number | undefined;
  /** Record the dispatches of ROCm in this very process. HSA must not have started yet. */
  intercept?: boolean | undefined;
}

export interface ListenOptions {
  /** Gives the options for a session that a producer asks to begin. Without it, that is refused. */
  onBegin?: (() => ProfilingOptions | Promise<ProfilingOptions>) | undefined;
  /** Hears the result of a session that a producer asked to end. */
  onEnd?: ((result: SessionResult) => void) | undefined;
  /** Called after a flush when a producer asks for a dump. Without it, that is refused. */
  onDump?: (() => unknown) | undefined;
}

/** libhalprof.so has one connection, so one device at a time can have this process's dispatches. */
let interceptor: Device | undefined;

/** A set of physical devices, with at most one session at a time. */
export class Device extends Producer {
  /** @internal */
  readonly providers = new Map<ProvidedFamily, Provider>();
  /** @internal */
  readonly requests: Requests;
  /** @internal */
  readonly endpoint: PrivateEndpoint;
  /** @internal */
  readonly excuses = new Excuses(() => this.#session !== undefined);
  readonly #devices: PhysicalDevices;
  readonly #cancelExit: () => void;
  #driver: 'amdgpu' | 'host' = 'host';
  #listening: ListenOptions = {};
  #sessionCount = 0;
  #session: ActiveSession | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  static async open(options: DeviceOptions): Promise<Device> {
    checkOptions('openDevice', 'DeviceOptions', options);
    const { driver = 'auto', queuesPerDevice = 2, intercept } = options;
    const device: Device = new Device(queuesPerDevice, () => device.#wake());
    try {
      await device.#discover(driver);
      if (intercept) await device.#intercept();
    } catch (error) {
      await device.close();
      throw error;
    }
    return device;
  }

  private constructor(queuesPerDevice: number, onWake: () => void) {
    const backend = new (addon().Backend)(onWake);
    super(new Channel(backend, createGate()), queuesPerDevice);
    this.#devices = new PhysicalDevices(this.channel.gate, queuesPerDevice);
    this.endpoint = new PrivateEndpoint((socket) => this.#listenAt(socket));
    this.requests = new Requests(backend, (request) => this.#obey(request));
    this.#cancelExit = atExit(() => {
      try {
        this.#session?.drainAtExit();
      } finally {
        this.#release();
      }
    });
  }

  get driver(): 'amdgpu' | 'host' {
    return this.#driver;
  }

  /** @internal */
  get session(): ActiveSession | undefined {
    return this.#session;
  }

  /** The GPUs, or the one host device, then any that were registered or that a producer announced. */
  get physicalDevices(): readonly PhysicalDevice[] {
    return [...this.#devices.list];
  }

  /** Adds a device of the runtime's own. Its clock samples come from a recorder. */
  registerDevice(options: PhysicalDeviceOptions): PhysicalDevice {
    this.checkOpen('registerDevice');
    checkOptions('registerDevice', 'PhysicalDeviceOptions', options);
    return this.#devices.register(options);
  }

  /** Begins a session. If that fails, it has undone everything, and the device can begin again. */
  async beginProfiling(options: ProfilingOptions = {}): Promise<Session> {
    const settings = settingsOf(options);
    if (!settings) return idleSession();
    this.checkOpen('beginProfiling');
    if (this.#session)
      throw precondition(
        `beginProfiling: session ${this.#session.id} is still active; end it first`,
      );
    if (settings.families.includes('device-metrics') && this.#driver === 'host') {
      const message =
        "beginProfiling: 'device-metrics' come from an AMD GPU, and the driver is 'host'";
      throw new HalprofError('UNIMPLEMENTED', message);
    }
    const { backend, gate } = this.channel;
    const gpus =
      this.#driver === 'amdgpu' ? { backend, inProcess: interceptor === this } : undefined;
    const providers = new ProviderSet(this.providers, settings, gpus);
    const session = (this.#session = new ActiveSession({
      id: ++this.#sessionCount,
      driver: this.#driver,
      devices: this.#devices,
      excuses: this.excuses,
      backend,
      gate,
      settings,
      providers,
      plan: providers.plan,
      expectsPrograms: () => this.excuses.handedOut,
      onOver: () => (this.#session = undefined),
    }));
    await session.begin();
    return session;
  }

  /** @internal Rejects if this process cannot load aqlprofile, or that does not know the GPU. */
  tryCounters(device: number): Promise<void> {
    return this.channel.backend.tryCounters(device, '');
  }

  /** Accepts native producers that were started elsewhere, on a socket that only this user can use. */
  // eslint-disable-next-line @typescript-eslint/require-await -- failures are rejections
  async listen(socket: string, options: ListenOptions = {}): Promise<void> {
    this.checkOpen('listen');
    checkPath('listen: its first argument', socket);
    checkOptions('listen', 'ListenOptions', options);
    checkCallback('listen: onBegin', options.onBegin);
    checkCallback('listen: onEnd', options.onEnd);
    checkCallback('listen: onDump', options.onDump);
    this.#listenAt(path.resolve(socket));
    const earlier = this.#listening;
    const { onBegin = earlier.onBegin, onEnd = earlier.onEnd, onDump = earlier.onDump } = options;
    this.#listening = { onBegin, onEnd, onDump };
  }

  /**
   * The variables to add to a child's environment, `base`, so that its HSA dispatches and its use of
   * halprof.h come to this device. `roctx` brings its ROCTx ranges too, by adding to `LD_PRELOAD`.
   */
  childEnv(
    base: NodeJS.ProcessEnv = process.env,
    options: { roctx?: boolean | undefined } = {},
  ): Record<string, string> {
    this.checkOpen('childEnv');
    checkOptions('childEnv', 'ChildEnvOptions', options);
    return {
      [ENDPOINT_VARIABLE]: this.endpoint.path,
      [EXCUSES_VARIABLE]: this.excuses.sharedFolder,
      ...toolVariables(base),
      ...(options.roctx ? preloadVariables(base) : {}),
    };
  }

  /** Ends the session, if there is one, and frees everything. Closing twice is safe. */
  override close(): Promise<void> {
    if (this.#closing) return this.#closing.catch(() => {});
    const ended = this.#session?.end() ?? Promise.resolve();
    Atomics.store(this.channel.gate, GateSlot.Closed, 1);
    return (this.#closing = ended.then(() => {}).finally(() => this.#release()));
  }

  #release(): void {
    if (interceptor === this) interceptor = undefined;
    this.#cancelExit();
    this.channel.close();
    this.excuses.remove();
    this.endpoint.remove();
  }

  #listenAt(socket: string): void {
    this.channel.backend.listen(socket);
    try {
      this.excuses.acceptBeside(socket);
    } catch (error) {
      throw wrapError(`listening at ${socket}`, error);
    }
  }

  async #discover(driver: DeviceOptions['driver']): Promise<void> {
    const { backend } = this.channel;
    if (driver !== 'host') await backend.openGpus();
    const gpus = backend.gpus();
    for (const gpu of gpus) this.#devices.addGpu(gpu);
    if (gpus.length > 0) {
      this.#driver = 'amdgpu';
    } else if (driver === 'amdgpu') {
      const remedy = "load the amdgpu driver, which makes /dev/kfd, or choose the 'host' driver";
      throw new HalprofError('NOT_FOUND', `openDevice: KFD lists no AMD GPU: ${remedy}`);
    } else {
      this.#devices.register({ name: 'host' });
    }
  }

  async #intercept(): Promise<void> {
    // A worker's process.env is a copy, which ROCr would never see.
    if (!process.getBuiltinModule('node:worker_threads').isMainThread)
      throw precondition(
        'openDevice: intercept works only on the main thread; share the device with workers',
      );
    if (interceptor)
      throw precondition('openDevice: another open device already intercepts this process');
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    interceptor = this;
    await this.channel.backend.intercept(libraryPath(), this.endpoint.path);
    Object.assign(process.env, toolVariables(process.env));
  }

  #wake(): void {
    this.requests.serve();
    if (this.channel.backend.underPressure()) this.#session?.relieve();
  }

  async #obey(request: Request): Promise<void> {
    const { onBegin, onEnd, onDump } = this.#listening;
    if (request === 'status') throw noStatus();
    if (request === 'dump') {
      if (!onDump)
        throw precondition('this recorder is not a flight recorder: its listen has no onDump');
      await this.#session?.flush();
      await onDump();
    } else if (request === 'begin') {
      if (!onBegin)
        throw precondition('this recorder begins its own sessions: its listen has no onBegin');
      await this.beginProfiling(await onBegin());
    } else if (request === 'flush') {
      await this.#session?.flush();
    } else if (this.#session) {
      const result = await this.#session.end();
      onEnd?.(result);
    }
  }
}
