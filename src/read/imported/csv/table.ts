// Reads the rows of one CSV, and the numbers in them, as the tool or a spreadsheet wrote them.
import { pipeline } from 'node:stream/promises';
import { parse } from 'csv-parse';
import { counted } from '../../../model/problems.js';
import type { ByteInput } from '../../byte-input.js';
import type { Trace } from '../trace.js';
import { columnKey, parserOptions, type CsvLayout } from './layout.js';

const READ_BYTES = 256 << 10;
/** A spreadsheet keeps this many digits of a number. */
const SPREADSHEET_DIGITS = 15;
/** So many times that all end in 0 are no accident. */
const TELLING_TIMES = 6;
/** Digits in threes, as in 1,234,567. */
const GROUPED = /^\d{1,3}([,.' ])\d{3}(\1\d{3})*$/;
/** A row with nothing in the first of these that its table has is no event, but a total or units. */
const TELLS_AN_EVENT = ['kernelname', 'agenttype', 'domain', 'direction', 'operation'];
const DECIMAL = /^(\d+)(?:[.,](\d*))?(?:e\+?(\d{1,2}))?$/i;

export class CsvTable {
  /** The cells of the current row. */
  row: string[] = [];
  private readonly columns = new Map<string, number>();
  private readonly rounded = { count: 0, example: '' };
  private readonly longTimes = { count: 0, endInZeros: true };
  private readonly unreadable = { count: 0, firstRow: 0 };
  private readonly badValues = { count: 0, example: '' };
  /** What separates the thousands in its times, which have too many digits to leave a doubt. */
  private groupMark = '';
  /** How many last digits of all its times may be 0 by chance: a GPU's clock ticks every 10 ns. */
  private readonly tickDigits: number;
  private rowNumber = 0;
  private endsLine = true;

  constructor(
    readonly file: string,
    readonly layout: CsvLayout,
    private readonly trace: Trace,
  ) {
    layout.header.forEach((name, index) => {
      if (!this.columns.has(columnKey(name))) this.columns.set(columnKey(name), index);
    });
    // Only the table of rocprofiler-compute has no quotes, and no times of the host, of its own.
    const asWritten = layout.kind === 'rocprof' ? this.column('dispatchns') < 0 : layout.quoted;
    this.tickDigits = Number(asWritten);
  }

  /** The index of the first of these columns that the table has, or -1. */
  column(...keys: string[]): number {
    for (const key of keys) if (this.columns.has(key)) return this.columns.get(key) as number;
    return -1;
  }

  text(...keys: string[]): string {
    return this.textAt(this.column(...keys));
  }

  /** A whole number, such as an id or a size. NaN if the cell is missing or holds none. */
  number(...keys: string[]): number {
    const cell = this.text(...keys);
    return cell ? Number(GROUPED.test(cell) ? cell.replace(/\D/g, '') : cell) : NaN;
  }

  /** A counter's value, which may have a fraction. Call it after `time`. NaN if there is none. */
  valueAt(index: number): number {
    const cell = this.textAt(index);
    const mark = this.groupMark || (/^[^,.]*$|([,.]).*\1/.test(cell) && GROUPED.exec(cell)?.[1]);
    const plain = mark ? cell.replaceAll(mark, '') : cell;
    // Semicolons separate cells where the comma is the decimal mark. Elsewhere 1,234 may be either.
    const doubtful = !mark && this.layout.delimiter !== ';' && /^[1-9]\d{0,2},\d{3}$/.test(cell);
    const value = doubtful || !cell ? NaN : Number(plain.replace(',', '.'));
    // Beside its counters, a table of rocprof's may have columns of text.
    const isCounter = this.layout.kind === 'counters' || /^#|^[\d., ]+$/.test(cell);
    if (Number.isNaN(value) && isCounter && !/^-?(nan|inf)$/i.test(cell)) {
      this.badValues.count++;
      this.badValues.example ||= cell;
    }
    return value;
  }

  /** From the trace's origin. NaN if it is missing, or has lost digits. */
  time(...keys: string[]): number {
    const cell = this.text(...keys);
    const mark = GROUPED.exec(cell)?.[1];
    if (mark) this.groupMark = mark;
    const plain = mark ? cell.replaceAll(mark, '') : cell;
    const [, whole, fraction = '', exponent = '0'] = DECIMAL.exec(plain) ?? [];
    if (whole === undefined) return NaN;
    const digits = whole + fraction.slice(0, Number(exponent));
    if (fraction.length < Number(exponent)) {
      this.rounded.count++;
      this.rounded.example ||= cell;
      return NaN;
    }
    if (digits.length > 20) return NaN;
    if (digits.length > SPREADSHEET_DIGITS + this.tickDigits) {
      this.longTimes.count++;
      this.longTimes.endInZeros &&= Number(digits.slice(SPREADSHEET_DIGITS)) === 0;
    }
    return this.trace.time(BigInt(digits));
  }

  /** Calls `add` with `row` set to each whole row, and reports what else it met. */
  async read(input: ByteInput, add: () => void): Promise<void> {
    const { header, delimiter } = this.layout;
    const width = header.findLastIndex(Boolean) + 1;
    const take = (row: string[]): void => {
      this.rowNumber++;
      this.row = row;
      const fits = row.length >= width && !row.slice(width).some(Boolean);
      if (fits && this.text(...TELLS_AN_EVENT)) add();
      else if (this.unreadable.count++ === 0) this.unreadable.firstRow = this.rowNumber;
    };
    // The last row is held back, because only it can have been cut.
    let last: string[] | undefined;
    let [started, unparsed] = [false, ''];
    const parser = parse({
      ...parserOptions(delimiter),
      on_skip: (error) => void (unparsed = error?.code ?? ''),
    });
    parser.on('data', (row: string[]) => {
      // Files that were joined end to end repeat their header.
      if (header.every((name, i) => row[i] === name)) started = true;
      else if (started) {
        if (last) take(last);
        last = row;
      }
    });
    await pipeline(this.pieces(input), parser);
    const lastIsCut = last !== undefined && !unparsed && this.isCut(last, width);
    if (last && !lastIsCut) take(last);
    const cut = lastIsCut || unparsed === 'CSV_QUOTE_NOT_CLOSED' || input.failure?.truncated;
    this.report(Boolean(cut), input.failure?.message ?? unparsed);
  }

  private textAt(index: number): string {
    return index < 0 ? '' : this.row[index].trim().replace(/[\u00a0\u202f]/g, ' ');
  }

  private async *pieces(input: ByteInput): AsyncGenerator<Buffer, void> {
    for (let position = 0; ;) {
      const piece = Buffer.allocUnsafe(READ_BYTES);
      const length = await input.read(piece, position);
      if (length === 0) return;
      position += length;
      this.endsLine = /[\r\n]\0?$/.test(piece.toString('latin1', Math.max(0, length - 2), length));
      yield piece.subarray(0, length);
    }
  }

  /** A file may well end with no line end, so a row counts as cut only if it shows it. */
  private isCut(row: string[], width: number): boolean {
    if (this.endsLine) return false;
    if (row.length < width || row[width - 1] === '') return true;
    const [start, end] = [
      this.column('starttimestamp', 'beginns'),
      this.column('endtimestamp', 'endns'),
    ];
    return (
      start >= 0 &&
      end === width - 1 &&
      /^\d+$/.test(row[start]) &&
      row[end].length < row[start].length
    );
  }

  private report(cut: boolean, failure: string): void {
    const { file, unreadable, badValues, rounded, longTimes } = this;
    const add = (code: string, what: string): unknown =>
      this.trace.problems.push({ code, message: `${file} ${what}` });
    if (cut) {
      add(
        'FILE_TRUNCATED',
        `is cut short after ${counted(this.rowNumber, 'whole row')}, or is still being written`,
      );
    } else if (failure) add('FILE_DAMAGED', `could not all be read: ${failure}`);
    if (unreadable.count > 0) {
      add(
        'FILE_DAMAGED',
        `has ${counted(unreadable.count, 'row')} with no name, or with more or fewer cells than its header, first row ${unreadable.firstRow} below it; such rows were skipped`,
      );
    }
    const advice = 'use the file as the profiler wrote it';
    if (badValues.count > 0) {
      add(
        'FILE_DAMAGED',
        `has ${counted(badValues.count, 'counter value')} that cannot be read as one number, such as "${badValues.example.slice(0, 40)}": ${advice}`,
      );
    }
    if (rounded.count > 0) {
      add(
        'TIMES_ROUNDED',
        `has ${counted(rounded.count, 'time')} that a spreadsheet rounded, as to ${rounded.example}, so those durations are unknown: ${advice}`,
      );
    } else if (longTimes.count >= TELLING_TIMES && longTimes.endInZeros) {
      add(
        'TIMES_ROUNDED',
        `has only zeros after the 15th digit of its times, as a spreadsheet leaves them, so durations are not exact: ${advice}`,
      );
    }
  }
}
