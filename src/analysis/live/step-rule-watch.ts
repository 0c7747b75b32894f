// Decides what a step is while a program runs. A file's reader looks ahead; this looks back, and
// changes its mind when more of the program calls for another rule.
import type { StepTest } from '../../model/range-names.js';
import type { Process } from '../../model/scopes.js';
import type { DecodedChunk, TimelineView } from '../../model/timeline.js';
import { offer } from '../pass.js';
import { RangeTimes } from '../range-times.js';
import { LaunchSample } from '../steps/launch-pattern.js';
import { rangeRule, ruleOfRanges, type StepRule } from '../steps/step-rule.js';
import type { Stretch } from '../time-order/stretch.js';

/** A search for a pattern ends with this many launches. */
const SAMPLE = 1 << 15;
/** The evidence is looked at when it has doubled, or has grown and this long has passed. */
const REVIEW_NS = 5e9;

/** Says when growing evidence is worth another look. */
class Reviews {
  count = 0;
  private seen = 0;
  private seenNs = -Infinity;

  isDue(nowNs: number): boolean {
    const { count, seen } = this;
    if (count === seen || (count < 2 * seen && nowNs - this.seenNs < REVIEW_NS)) return false;
    [this.seen, this.seenNs] = [count, nowNs];
    return true;
  }
}

export class StepRuleWatch {
  /** It is another object whenever it is another rule. */
  rule: StepRule | undefined;
  readonly isStep: StepTest = (name, role) => this.rule?.isStep?.(name, role) ?? false;
  private times: RangeTimes | undefined;
  private readonly rangeReviews = new Reviews();
  private search: { sample: LaunchSample; reviews: Reviews } | undefined;

  /** `glob` names the steps, if the user has. `timeline` is not called before the first `add`. */
  constructor(
    glob: string | undefined,
    private readonly timeline: () => TimelineView,
  ) {
    if (glob !== undefined) this.rule = rangeRule('named', glob);
  }

  add(decoded: DecodedChunk): void {
    if (this.isFinal) return;
    offer([(this.times ??= new RangeTimes(this.timeline()))], decoded);
    if (decoded.chunk.type === 'range-events')
      this.rangeReviews.count += decoded.chunk.payload.count;
  }

  reviewRanges(nowNs: number): void {
    const { times, rule } = this;
    const { ranges } = this.timeline();
    if (this.isFinal || !times) return;
    if (ranges.anyMarkedStep || this.rangeReviews.isDue(nowNs))
      this.adopt(ruleOfRanges(ranges, times, rule?.name));
  }

  /** Starts to look for a pattern of launches, unless ranges are the steps or a search is under way. */
  searchForPattern(): void {
    if (this.rule?.isStep) return;
    this.search ??= { sample: new LaunchSample(this.timeline().scopes), reviews: new Reviews() };
  }

  reviewLaunches(stretch: Stretch, nowNs: number): void {
    if (this.rule?.isStep) this.search = undefined;
    if (!this.search) return;
    const { sample, reviews } = this.search;
    const order = stretch.order.subarray(0, SAMPLE - reviews.count);
    sample.take({ held: stretch.held, order });
    reviews.count += order.length;
    if (reviews.count === SAMPLE) this.search = undefined;
    else if (!reviews.isDue(nowNs)) return;
    const pattern = sample.pattern();
    this.adopt(pattern && { basis: 'pattern', name: pattern.name, pattern });
  }

  forget(process: Process): void {
    this.search?.sample.forget(process);
  }

  private get isFinal(): boolean {
    return this.rule?.basis === 'named' || this.rule?.basis === 'marked';
  }

  private adopt(rule: StepRule | undefined): void {
    if (rule && (rule.basis !== this.rule?.basis || rule.name !== this.rule.name)) this.rule = rule;
  }
}
