// A file that starts in the middle of a session knows what was allocated before it.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { fileSink, flightRecorder, teeSink } from 'halprof';
import { seededRandom } from '../support/random.js';
import { summaryOf } from '../support/reading.js';
import { deviceFor } from '../support/recording.js';
import { scratchPath } from '../support/scratch.js';

const figuresOf = async (files) => {
  const [{ liveBytes, liveAllocations, allocations }] = (await summaryOf(files)).memory;
  return { liveBytes, liveAllocations, allocations };
};

for (const [name, rounds, perRound, freeChance] of [
  ['a few allocations', 30, 40, 0.45],
  ['more allocations than are listed', 12, 2000, 0.3],
]) {
  test(`each part and a dump have the live total of ${name}, and all parts have it once`, async (t) => {
    const [device, random] = [await deviceFor(t), seededRandom(rounds)];
    const [first, dump, flight] = [
      scratchPath(),
      scratchPath(),
      flightRecorder({ maxBytes: 4096 }),
    ];
    const sink = teeSink(fileSink(first, { rotateBytes: perRound * 800 }), flight);
    const session = await device.beginProfiling({ families: ['memory-events'], sink });
    const [recorder, live, levels] = [device.createRecorder(), [], []];
    const { dir, name } = path.parse(first);
    const parts = () => fs.readdirSync(dir).filter((file) => file.startsWith(`${name}.`));
    let allocations = 0;
    for (let round = 0; round < rounds; round++) {
      // Frees are recorded first, as they may be when another thread makes them.
      const events = Array.from({ length: perRound }, () => {
        const hostTimeNs = process.hrtime.bigint();
        if (live.length > 0 && random() < freeChance) {
          const [freed] = live.splice(Math.floor(random() * live.length), 1);
          return { ...freed, hostTimeNs, type: 'buffer-free' };
        }
        live.push({ allocationId: ++allocations, length: 1 + Math.floor(random() * 2 ** 33) });
        return { ...live.at(-1), hostTimeNs, type: 'buffer-allocate' };
      });
      for (const event of events.reverse()) recorder.memoryEvent(event);
      await session.flush();
      const liveBytes = live.reduce((sum, { length }) => sum + length, 0);
      levels[parts().length - 1] = { liveBytes, liveAllocations: live.length };
    }
    await session.end();
    await flight.dump(dump);

    const files = levels.map((_, part) =>
      path.join(dir, `${name}${part ? `.${part}` : ''}.halprof`),
    );
    assert.ok(files.length > 3);
    const expected = [...levels.map((level, part) => [files[part], level]), [dump, levels.at(-1)]];
    for (const [file, level] of expected.filter(Boolean)) {
      const { allocations: own, ...figures } = await figuresOf(file);
      assert.deepEqual(figures, level, file);
      assert.ok(own < allocations);
    }
    const all = parts().map((file) => path.join(dir, file));
    assert.deepEqual(await figuresOf(all), { ...levels.at(-1), allocations });
    const { liveBytes } = await figuresOf(all.filter((file) => file !== first));
    assert.equal(liveBytes, levels.at(-1).liveBytes);
  });
}
