// What a complete capture still cannot tell, and how to get it.
import { integer } from '../base/units.js';
import { countZeros } from '../base/wasm.generated.js';
import { DispatchEventWord as Word } from '../format/generated/words.js';
import type { Problem } from '../model/problems.js';
import type { DecodedChunk } from '../model/timeline.js';
import type { Analysis, Pass } from './pass.js';

export type Note = Problem;

/** A session that begins during a call has that call's kernels without it. */
const TOLERATED_SHARE = 0.01;

const MISSING =
  'so idle time has no call or site, kernels have no stream or graph, and copies ' +
  'that kernels or the CPU make are not counted';
const NEEDED =
  'Calls need the api-calls family and a HIP that is a shared library. With --no-preload they ' +
  'also need a HIP whose tracer callback halprof knows, and no other tracer.';

const DISTURBED: Note = {
  code: 'TIMING_DISTURBED',
  message:
    'Kernels ran one at a time, to be counted or traced, so their durations, gaps and overlap are ' +
    "not the program's own, and no finding is drawn from them.",
};

/** Says so if kernels that ran on ROCm are not linked to the calls that launched them. */
export class Notes implements Pass<[number, number]> {
  readonly types = ['dispatch-events'] as const;
  private kernels = 0;
  private unlinked = 0;

  add({ columns, spans }: DecodedChunk): void {
    if (!spans) return;
    const { count } = spans;
    this.kernels += count;
    const [low, high] = [spans.column(Word.callId), spans.column(Word.callId + 1)];
    this.unlinked += countZeros(columns.arena, low, high, count);
  }

  takeSubtotal(last: boolean): [number, number] {
    return last ? [this.kernels, this.unlinked] : [0, 0];
  }

  merge([kernels, unlinked]: [number, number]): void {
    this.kernels += kernels;
    this.unlinked += unlinked;
  }

  finish({ summary }: Analysis): void {
    const onRocm = summary.processes.some(({ libraries }) => libraries.length > 0);
    const anyCalls = Boolean(summary.records['api-calls']);
    const unlinked = anyCalls ? this.unlinked : this.kernels;
    summary.notes =
      onRocm && unlinked > TOLERATED_SHARE * this.kernels ? [this.note(anyCalls)] : [];
    if (summary.collection?.timingDisturbed) summary.notes.unshift(DISTURBED);
  }

  private note(anyCalls: boolean): Note {
    if (!anyCalls)
      return { code: 'NO_CALLS', message: `No HIP calls were recorded, ${MISSING}. ${NEEDED}` };
    const [unlinked, kernels] = [this.unlinked, this.kernels].map(integer);
    const message =
      `${unlinked} of ${kernels} kernels are linked to no call, so they have no stream or graph, ` +
      'and the idle time before them may have the wrong cause. Such kernels are submitted ' +
      'straight to HSA, by a HIP whose calls halprof cannot see, or with AMD_DIRECT_DISPATCH=0.';
    return { code: 'UNLINKED_KERNELS', message };
  }
}
