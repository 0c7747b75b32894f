// The launch timer of halprof.h, around this module's launches.
import { checkOptions } from '../../options/check.js';
import { wrongValue } from '../../options/values.js';
import { Device } from '../../record/session/device.js';
import { Resource, type GpuContext } from './context.js';
import { TIMER_MODES } from './generated/hip.js';
import { checkLaunch, type Launch } from './launch.js';
import { libraryBindings, type LaunchCounts, type NativeTimer } from './native.js';
import { checkStream, type Stream } from './stream.js';

export interface LaunchTimerOptions {
  /** The device whose sessions get the samples; by default, the recorder of this process. */
  device?: Device | undefined;
  /** `deferred`, the default, never waits. `serial` waits for every launch. */
  mode?: (typeof TIMER_MODES)[number] | undefined;
  /** The mean number of launches from one deferred sample to the next; 17 by default. */
  sampleEvery?: number | undefined;
  /** How many pairs of events may be in flight; 64 by default. */
  poolSize?: number | undefined;
  allowDefaultStream?: boolean | undefined;
}

export interface LaunchLabels {
  backend?: string | undefined;
  phase?: string | undefined;
}

export class LaunchTimer extends Resource {
  /** @internal */
  static create(context: GpuContext, options: LaunchTimerOptions): LaunchTimer {
    checkOptions('createLaunchTimer', 'LaunchTimerOptions', options);
    const { device, mode = 'deferred', sampleEvery = 0, poolSize = 0 } = options;
    if (device !== undefined && !(device instanceof Device)) {
      throw wrongValue('createLaunchTimer: device', 'the result of openDevice', device);
    }
    const { timer } = libraryBindings();
    if (device) {
      device.checkOpen('createLaunchTimer');
      timer.connect(device.endpoint.path);
    }
    const allowed = options.allowDefaultStream ?? false;
    const handle = timer.create(
      context.gpu,
      TIMER_MODES.indexOf(mode),
      sampleEvery,
      poolSize,
      allowed,
    );
    return new LaunchTimer(context, timer, handle);
  }

  private constructor(
    context: GpuContext,
    private readonly native: NativeTimer,
    private readonly handle: bigint,
  ) {
    super(context, 'launch timer');
  }

  /** As `stream.launch`. It is timed only while a session records `dispatch-events`. */
  launch(stream: Stream, launch: Launch, { backend = '', phase = '' }: LaunchLabels = {}): void {
    const gpu = this.use();
    checkStream('launch: stream', stream, this.context);
    checkLaunch('launch: launch', launch, this.context);
    if (typeof backend !== 'string' || typeof phase !== 'string') {
      throw wrongValue('launch: labels', 'strings', { backend, phase });
    }
    launch.submit((packed) =>
      this.native.launch(
        gpu,
        this.handle,
        stream.handle,
        packed,
        launch.kernel.name,
        backend,
        phase,
      ),
    );
  }

  /** Hands the session the samples that are complete, without waiting. Returns the counts so far. */
  collect(): LaunchCounts {
    return this.native.collect(this.use(), this.handle);
  }

  protected release(): void {
    this.native.destroy(this.context.gpu, this.handle);
  }
}
