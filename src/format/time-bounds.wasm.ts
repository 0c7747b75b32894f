// Finds a chunk's time bounds. See time-bounds.ts; test/bench/record.js protects these loops.
import { dispose, List, newZeros, U8s, Values, wideAt } from '../base/memory.wasm';
import { ColumnStore } from './column-store.wasm';
import { ApiCallWord as Call, CallFlag, DispatchEventWord as Dispatch } from './generated/words';

/** Of ticks and of nanoseconds. Doubles compare such spans far more finely than a reader needs. */
const MAX_SPAN: f64 = 17592186044416;
/** Before a device's corners. */
const DEVICE_NUMBERS = 5;

function field(columns: ColumnStore, word: i32, row: i32): i64 {
  return wideAt(columns.column(word), columns.column(word + 1), row);
}

/** A dispatch's end and its submit time, from those of its device's first. */
@unmanaged
class Point {
  x!: f64;
  y!: f64;
  row!: i32;
}

function setPoint(point: Point, x: f64, y: f64, row: i32): void {
  point.x = x;
  point.y = y;
  point.row = row;
}

/** Writes the bounds of one device after another. */
@unmanaged
class DispatchBounds {
  length: i32 = 0;
  readonly points: List<Point> = new List<Point>();
  private readonly columns: ColumnStore;
  private readonly numbers: Values<i64>;
  private readonly most: i32;

  constructor(columns: ColumnStore, numbers: Values<i64>, most: i32) {
    this.columns = columns;
    this.numbers = numbers;
    this.most = most;
  }

  /** Returns false if a dispatch is invalid by itself, or the bounds are too many or too wide. */
  addDevice(firstRow: i32, done: U8s): bool {
    const columns = this.columns;
    const points = this.points;
    const devices = columns.column(Dispatch.device);
    const sources = columns.column(Dispatch.source);
    const device = devices[firstRow];
    let firstStart = u64.MAX_VALUE;
    let lastEnd: u64 = 0;
    let firstSubmit = i64.MAX_VALUE;
    let originEnd: i64 = 0;
    let originSubmit: i64 = 0;
    points.length = 0;
    for (let row = firstRow; row < columns.count; row++) {
      if (devices[row] !== device) continue;
      done[row] = 1;
      const start = inline.always(field(columns, Dispatch.startTick, row)) as u64;
      const end = inline.always(field(columns, Dispatch.endTick, row)) as u64;
      const submit = inline.always(field(columns, Dispatch.submitTimeNs, row));
      if (sources[row] >>> 16 !== 0 || start === 0 || end < start) return false;
      firstStart = min(firstStart, start);
      lastEnd = max(lastEnd, end);
      if (submit === 0) continue;
      if (points.length === 0) {
        originEnd = end;
        originSubmit = submit;
      }
      firstSubmit = min(firstSubmit, submit);
      const x = ((end as i64) - originEnd) as f64;
      const y = (submit - originSubmit) as f64;
      if (abs(x) + abs(y) > MAX_SPAN) return false;
      setPoint(points.push(), x, y, row);
    }
    const at = this.length;
    this.push(i64.load32_u(devices.addressOf(firstRow)));
    this.push(firstStart);
    this.push(lastEnd);
    this.push(points.length > 0 ? firstSubmit : 0);
    this.push(0);
    if (points.length > 0) this.addHull();
    if (this.length > this.most) return false;
    this.numbers[at + DEVICE_NUMBERS - 1] = (this.length - at - DEVICE_NUMBERS) >> 1;
    return true;
  }

  private push(number: i64): void {
    if (this.length < this.most) this.numbers[this.length] = number;
    this.length++;
  }

  private addCorner(row: i32): void {
    this.push(field(this.columns, Dispatch.endTick, row));
    this.push(field(this.columns, Dispatch.submitTimeNs, row));
  }

  /** The upper convex hull of the points. */
  private addHull(): void {
    const points = this.points;
    let left = points.at(0);
    let right = left;
    for (let i = 1; i < points.length; i++) {
      const point = points.at(i);
      if (point.x < left.x || (point.x === left.x && point.y > left.y)) left = point;
      if (point.x > right.x || (point.x === right.x && point.y > right.y)) right = point;
    }
    const rightRow = right.row;
    this.addCorner(left.row);
    this.addCornersBetween(left.x, left.y, right.x, right.y, 0, points.length);
    this.addCorner(rightRow);
  }

  /** Of the points from `from` to `to`. Those above the line are copied to the list's end for a while. */
  private addCornersBetween(x: f64, y: f64, toX: f64, toY: f64, from: i32, to: i32): void {
    if (this.length > this.most) return;
    const points = this.points;
    const first = points.length;
    points.reserve(first + to - from + 1);
    let end = first;
    let top = points.at(from);
    let greatest: f64 = 0;
    for (let i = from; i < to; i++) {
      const point = points.at(i);
      const height = (point.y - y) * (toX - x) - (point.x - x) * (toY - y);
      setPoint(points.at(end), point.x, point.y, point.row);
      end += i32(height > 0);
      if (height <= greatest) continue;
      top = point;
      greatest = height;
    }
    if (end === first) return;
    const topX = top.x;
    const topY = top.y;
    const topRow = top.row;
    points.length = end;
    this.addCornersBetween(x, y, topX, topY, first, end);
    this.addCorner(topRow);
    this.addCornersBetween(topX, topY, toX, toY, first, end);
    points.length = first;
  }
}

/** Both of these write the bounds to `into`, and return how many numbers they are, or 0 for none. */
export function boundsOfDispatches(columns: ColumnStore, into: U8s, most: i32): i32 {
  const bounds = new DispatchBounds(columns, changetype<Values<i64>>(into), most);
  const done = newZeros<u8>(columns.count);
  let sound = true;
  for (let row = 0; sound && row < columns.count; row++)
    if (!done[row]) sound = bounds.addDevice(row, done);
  const length = sound ? bounds.length : 0;
  bounds.points.free();
  dispose(bounds);
  dispose(done);
  return length;
}

export function boundsOfCalls(columns: ColumnStore, into: U8s, loadKind: i32): i32 {
  const kinds = columns.column(Call.kind);
  const flags = columns.column(Call.flags);
  let first = i64.MAX_VALUE;
  let last = i64.MIN_VALUE;
  for (let row = 0; row < columns.count; row++) {
    // Where warm-up ends depends on these, whichever times are wanted.
    if (kinds[row] === loadKind || flags[row] & CallFlag.LoadedCode) return 0;
    const start = inline.always(field(columns, Call.startNs, row));
    first = min(first, start);
    last = max(last, max(start, inline.always(field(columns, Call.endNs, row))));
  }
  const numbers = changetype<Values<i64>>(into);
  numbers[0] = first;
  numbers[1] = last;
  return 2;
}
