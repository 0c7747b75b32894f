import { ensure } from '../base/maps.js';
import type { CaptureSource } from '../model/chunk.js';
import type { Queue } from '../model/scopes.js';
import { timedEvents } from '../model/timed-events.js';
import { Timeline, type TimelineOptions } from '../model/timeline.js';

const HEADER =
  'host,rank,session,pid,device,queue,event_id,name,symbol,source,start_ns,end_ns,uncertainty_ns,' +
  'start_tick,end_tick,duration_ns,wall_start_ns,type,thread,submission_id,range\n';
const PIECE_LENGTH = 1 << 16;
/** Of the names whose cells are remembered. */
const [MAX_CACHED, MAX_CACHED_LENGTH] = [1 << 14, 1 << 12];

/** A spreadsheet runs a cell that starts so, even after blanks. An apostrophe makes it text. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])/;

function textCell(text: string): string {
  const inert = FORMULA.test(text) ? `'${text}` : text;
  // Some locales split cells at a semicolon or a tab.
  return /[",;\t\r\n]/.test(inert) ? `"${inert.replaceAll('"', '""')}"` : inert;
}

function queueCells({ process, device, number }: Queue): string {
  const { session, rank, pid } = process;
  return [textCell(session.host), rank, session.facts.id, pid, device.number, number].join();
}

/** One row for each valid dispatch and host execution. docs/analysis.md has the columns. */
export async function* exportCsv(
  source: CaptureSource,
  options: TimelineOptions,
): AsyncGenerator<string, void> {
  const timeline = await Timeline.open(source, options);
  const places: string[] = [];
  const cells = new Map<string, string>();
  const cell = (text: string): string => {
    if (text.length > MAX_CACHED_LENGTH) return textCell(text);
    if (cells.size === MAX_CACHED) cells.clear();
    return ensure(cells, text, () => textCell(text));
  };
  let piece = HEADER;
  for await (const step of timeline.steps()) {
    if (step.chunk.type === 'queue-device-events') continue;
    const { begin } = step.process.session.facts;
    const toWall = begin?.wallTimeNs ? begin.wallTimeNs - begin.hostTimeNs : null;
    for (const event of timedEvents(timeline, step)) {
      if (event.invalid) continue;
      const { queue, startNs } = event;
      const wallNs = startNs === null || toWall === null ? '' : startNs + toWall;
      piece +=
        `${(places[queue.index] ??= queueCells(queue))},${event.eventId},` +
        `${cell(event.name)},${cell(event.symbol)},${event.source},` +
        `${startNs ?? ''},${event.endNs ?? ''},${event.uncertaintyNs ?? ''},` +
        `${event.startTick ?? ''},${event.endTick ?? ''},${event.durationNs ?? ''},${wallNs},` +
        `${event.type},${event.threadId || ''},` +
        `${event.submissionId || ''},${cell(event.range ?? '')}\n`;
      if (piece.length < PIECE_LENGTH) continue;
      yield piece;
      piece = '';
    }
  }
  yield piece;
}
