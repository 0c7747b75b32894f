import type { ByteInput } from '../../byte-input.js';
import { ByteWindow } from '../../byte-window.js';
import { unknownFormat } from '../../readers.js';
import type { Trace } from '../trace.js';
import { PytorchParser } from './pytorch.js';
import { readRocprofv3Json, ROCPROFV3_KEY } from './rocprofv3-json.js';
import { Byte, JsonFault, JsonScanner } from './scanner.js';

const BYTE_ORDER_MARK = '\ufeff';

/** Reads PyTorch's JSON or rocprofv3's. Only their keys tell them apart, and those may come late. */
export async function readJson(input: ByteInput, trace: Trace): Promise<void> {
  const { file } = trace;
  const window = new ByteWindow(input);
  await window.fill(3);
  if (window.bytes.toString('utf8', 0, 3) === BYTE_ORDER_MARK) window.advance(3);
  const json = new JsonScanner(window);
  const pytorch = new PytorchParser(json, trace);
  let hasEvents = false;
  let fault: JsonFault | undefined;
  try {
    hasEvents = (await json.step(() => json.peek())) === Byte.OpenArray;
    if (hasEvents) await pytorch.events();
    else {
      await json.members((key) => {
        hasEvents ||= key === 'traceEvents';
        if (key !== ROCPROFV3_KEY) return pytorch.member(key);
        trace.format = 'rocprofv3-json';
        return readRocprofv3Json(json, trace);
      });
    }
    // Gzip's checksum comes last.
    await window.fill(window.available + 1);
  } catch (error) {
    if (!(error instanceof JsonFault)) throw error;
    fault = error;
  }
  if (trace.format === 'pytorch-json') {
    if (!pytorch.recognized) throw unknownFormat(file, describe(hasEvents, fault));
    pytorch.finish();
  }
  const { failure } = input;
  if (failure ? failure.truncated : fault?.cut) {
    const message = `${file} is cut short at byte ${fault?.offset ?? window.position}, or is still being written: the events before that were read`;
    trace.problems.push({ code: 'FILE_TRUNCATED', message });
  } else if (failure ?? fault) {
    const cause = (failure ?? fault)?.message;
    const message = `${file} cannot be read past byte ${fault?.offset ?? window.position}: ${cause}`;
    trace.problems.push({ code: 'FILE_DAMAGED', message });
  }
}

function describe(hasEvents: boolean, fault: JsonFault | undefined): string {
  if (fault?.cut) return 'it is JSON that is cut short before any event';
  if (!hasEvents) return fault ? `it is text, and no JSON at byte ${fault.offset}` : 'it is JSON';
  return "it is JSON with no event of PyTorch's; if rocprof or rpd made it, give the results.csv or the .rpd";
}
