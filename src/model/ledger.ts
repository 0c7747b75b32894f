// Whether a capture is complete: what became of every dispatch, and every sign of loss. A session
// enters the chunks that it writes and a reader those that it reads, so the two agree.
import { STATUS_NAMES } from '../base/errors.js';
import { DispatchEventWord as Word } from '../format/generated/words.js';
import {
  counted,
  foldUnknownCompleteness,
  lossProblems,
  type DispatchAccount,
  type Problem,
} from './problems.js';
import { ensure } from '../base/maps.js';
import { decodeRecords } from '../format/record-codec.js';
import type { Chunk, Damage, UnknownChunk } from './chunk.js';
import {
  CollectionAccount,
  collectionProblems,
  sumOfCollections,
  type Collection,
} from './counters/collection-account.js';
import { optional, type Process, type Scopes, type Session } from './scopes.js';
import { INVALID_REASONS, Timing, type InvalidReason } from './spans.js';
import { wordsOf } from '../format/words.js';

/** A file of noise would otherwise give a problem for every few bytes. */
const MAX_DAMAGE_LISTED = 20;
const CAUSES_OF_NO_TIMES = ['TIMES_MISSING', 'TIMES_ROUNDED'];
const RESOURCE_EXHAUSTED = STATUS_NAMES.indexOf('RESOURCE_EXHAUSTED');

export interface Unfinished {
  process: Process;
  symbol: number;
  device: number | null;
  queue: number | null;
}

export interface Accounts {
  problems: Problem[];
  /** `submitted` is null where IREE or another tool recorded the capture: they do not count submissions. */
  dispatches: Omit<DispatchAccount, 'submitted'> & { submitted: number | null };
  droppedRecords: number;
  collection: Collection | null;
  invalidDispatches: Partial<Record<InvalidReason, number>>;
  unfinished: Unfinished[];
}

class SessionAccount {
  chunks = 0;
  lastSequence = -1;
  /** The file holds only some of the session, on purpose. */
  part: string | number | undefined;
  recorded = 0;
  filtered = 0;
  skipped = 0;
  dropped = 0;
  droppedRecords = 0;
  uncountedLoss = false;
  readonly collected = new CollectionAccount();
  readonly unfinished = new Map<Process, { sequence: number; dispatches: Unfinished[] }>();

  constructor(readonly session: Session) {}

  get missingChunks(): number {
    return this.lastSequence + 1 - this.chunks;
  }

  get partial(): boolean {
    return this.part !== undefined && (this.missingChunks > 0 || !this.session.facts.end);
  }

  get unfinishedDispatches(): Unfinished[] {
    return [...this.unfinished.values()].flatMap(({ dispatches }) => dispatches);
  }

  /** Dispatches that the session's end counts and that no chunk accounts for. */
  get vanished(): number {
    if (this.partial) return 0;
    const known = this.recorded + this.filtered + this.skipped + this.dropped;
    const submitted = Number(this.session.facts.end?.submittedDispatches ?? 0);
    return Math.max(0, submitted - known - this.unfinishedDispatches.length);
  }

  /** A part of a session can have a dispatch whose sample is in the next, so nothing is owed. */
  collection(unavailable: boolean): Collection {
    const selected = this.recorded + this.dropped + this.unfinishedDispatches.length;
    return this.collected.total(
      this.session.facts.begin?.collection ?? 0,
      this.partial ? 0 : selected,
      unavailable,
    );
  }

  *problems(): Generator<Problem> {
    const { id, file, end } = this.session.facts;
    const name = `session ${id} of ${file}`;
    const { missingChunks, vanished } = this;
    if (this.partial) {
      const advice =
        this.part === 'flight-recorder'
          ? 'a flight recorder keeps only the latest events'
          : `give all of its files together${end ? '' : '; if these are all, it never ended'}`;
      yield { code: 'SESSION_PARTIAL', message: `only part of ${name} is here: ${advice}` };
    } else if (missingChunks > 0 || vanished > 0) {
      const losses = [
        ...(missingChunks > 0 ? [counted(missingChunks, 'chunk')] : []),
        ...(vanished > 0 ? [counted(vanished, 'dispatch', 'dispatches')] : []),
      ];
      yield { code: 'CHUNKS_MISSING', message: `${name} is missing ${losses.join(' and ')}` };
    }
    if (!end && !this.partial) {
      const causes = 'it is still running, its recorder died, or the file was cut';
      yield { code: 'SESSION_NOT_ENDED', message: `${name} has no end: ${causes}` };
    }
    const explained = end?.statusCode === RESOURCE_EXHAUSTED && this.droppedRecords > 0;
    if (end?.statusCode && !explained) {
      const status = STATUS_NAMES.at(end.statusCode) ?? `status ${end.statusCode}`;
      yield { code: 'SESSION_FAILED', message: `${name} ended with ${status}` };
    }
    if (this.uncountedLoss) {
      yield { code: 'RECORDS_DROPPED', message: `${name} dropped records without counting them` };
    }
    yield* this.collected.problems();
  }
}

/** Takes every chunk, whether or not a selection keeps it. */
export class Ledger {
  private readonly sessions = new Map<Session, SessionAccount>();
  private readonly stored: Problem[] = [];
  private readonly damage: Problem[] = [];
  damageCount = 0;

  /** `timings` gives how many dispatches had each `Timing` from `NoRate` on. */
  constructor(
    private readonly scopes: Scopes,
    private readonly timings: () => Float64Array,
  ) {}

  addDamage({ code, message }: Damage): void {
    if (++this.damageCount <= MAX_DAMAGE_LISTED) this.damage.push({ code, message });
  }

  add(chunk: Chunk | UnknownChunk, process: Process): void {
    const { session } = process;
    const ledger = ensure(this.sessions, session, () => new SessionAccount(session));
    const { type, payload, sequence } = chunk;
    if (type === 'session-part') {
      ledger.part = decodeRecords(type, payload)[0].reason;
      return;
    }
    if (chunk.restates) return;
    ledger.chunks++;
    ledger.lastSequence = Math.max(ledger.lastSequence, sequence);
    ledger.droppedRecords += chunk.droppedRecords;
    ledger.uncountedLoss ||= chunk.truncated && chunk.droppedRecords === 0;
    if (type === 'dispatch-events') {
      ledger.recorded += chunk.skippedRecords ?? payload.count;
      ledger.dropped += chunk.droppedRecords;
    } else if (type === 'dispatch-counts') {
      for (const { filtered, skipped, sampled, droppedSamples } of decodeRecords(type, payload)) {
        ledger.filtered += Number(filtered);
        ledger.skipped += Number(skipped);
        ledger.recorded += Number(sampled);
        ledger.dropped += Number(droppedSamples);
      }
    } else if (type === 'counter-samples' || type === 'executable-traces') {
      ledger.collected.add(chunk);
    } else if (type === 'problems') {
      for (const problem of decodeRecords(type, payload)) this.stored.push(problem);
    } else if (type === 'unfinished-dispatches') {
      if ((ledger.unfinished.get(process)?.sequence ?? -1) > sequence) return;
      ledger.unfinished.set(process, { sequence, dispatches: this.unfinishedIn(chunk, process) });
    }
  }

  /** For a live session: keeps nothing of a process that has gone, unless it left work unfinished. */
  forget(process: Process): void {
    const unfinished = this.sessions.get(process.session)?.unfinished;
    if (unfinished?.get(process)?.dispatches.length === 0) unfinished.delete(process);
  }

  accounts(): Accounts {
    const ledgers = [...this.sessions.values()];
    const total = (
      key: 'recorded' | 'filtered' | 'skipped' | 'dropped' | 'droppedRecords' | 'vanished',
    ): number => ledgers.reduce((sum, ledger) => sum + ledger[key], 0);
    const unfinished = ledgers.flatMap((ledger) => ledger.unfinishedDispatches);
    const fates = {
      recorded: total('recorded'),
      filtered: total('filtered'),
      skipped: total('skipped'),
      dropped: total('dropped') + total('vanished'),
      unfinished: unfinished.length,
    };
    const checksummed = ledgers.every(({ session }) => session.facts.format === 'halprof');
    const counts = checksummed && !ledgers.some(({ session }) => session.facts.importedFrom);
    const submitted = counts ? Object.values(fates).reduce((a, b) => a + b) : null;
    const timings = this.timings();
    const invalid = INVALID_REASONS.map((reason, i) => [reason, timings[Timing.Zero + i]] as const);
    // An .ireeprof has no checksums, so there a time far in the future is put down to damage.
    const damagedTicks = checksummed ? 0 : timings[Timing.Future];
    const sharedSignalDispatches = timings[Timing.SharedSignal];
    const losses = {
      droppedRecords: total('droppedRecords'),
      unfinishedDispatches: unfinished.length,
      sharedSignalDispatches,
      invalidDispatches: invalid.reduce(
        (sum, [, n]) => sum + n,
        -sharedSignalDispatches - damagedTicks,
      ),
    };
    const unavailable = this.stored.some(({ code }) => code === 'COUNTERS_UNAVAILABLE');
    const collection = sumOfCollections(ledgers.map((ledger) => ledger.collection(unavailable)));
    return {
      problems: [
        ...foldUnknownCompleteness(this.stored),
        ...this.readingProblems(damagedTicks, timings[Timing.NoRate]),
        ...ledgers.flatMap((ledger) => [...ledger.problems()]),
        ...lossProblems(losses, this.stored),
        ...collectionProblems(collection),
      ],
      dispatches: { submitted, ...fates },
      droppedRecords: losses.droppedRecords + total('vanished'),
      collection,
      invalidDispatches: Object.fromEntries(invalid.filter(([, count]) => count > 0)),
      unfinished,
    };
  }

  private *readingProblems(damagedTicks: number, untimed: number): Generator<Problem> {
    yield* this.damage;
    const unlisted = this.damageCount - this.damage.length;
    if (unlisted > 0) {
      yield { code: 'FILE_DAMAGED', message: `and damage in ${counted(unlisted, 'more place')}` };
    }
    if (this.sessions.size === 0) {
      const causes = 'none began, or its recorder died before the first write';
      yield { code: 'NO_SESSION', message: `the capture holds no session: ${causes}` };
    }
    if (damagedTicks > 0) {
      yield {
        code: 'FILE_DAMAGED',
        message:
          `${counted(damagedTicks, 'dispatch ends', 'dispatches end')} long after the session did; ` +
          'an .ireeprof has no checksums, so damage is the likely cause',
      };
    }
    if (untimed > 0 && !this.stored.some(({ code }) => CAUSES_OF_NO_TIMES.includes(code))) {
      yield {
        code: 'NO_DEVICE_CLOCK',
        message:
          `no duration is known for ${counted(untimed, 'dispatch', 'dispatches')}: ` +
          'a device has neither a tick frequency nor two clock samples',
      };
    }
  }

  private unfinishedIn(chunk: Chunk, process: Process): Unfinished[] {
    const { words, step } = wordsOf(chunk.payload);
    return Array.from({ length: chunk.payload.count }, (_, i) => ({
      process,
      symbol: this.scopes.symbolAt(process, words, i * step + Word.executableId),
      device: optional(words[i * step + Word.device]),
      queue: optional(words[i * step + Word.queue]),
    }));
  }
}
