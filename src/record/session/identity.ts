import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { VERSION } from '../../base/package.js';
import { ABSENT } from '../../format/layout.js';
import { RANK_VARIABLES } from '../generated/protocol.js';
import { addon } from '../native/addon.js';
import { bitsOf } from '../recorder/gate.js';
import { OWN_PROCESS, pendingChunk, type PendingChunk } from './pending-chunk.js';
import type { Settings } from './options.js';

let constants: { bootId: string; writer: string } | undefined;

function readConstants(): { bootId: string; writer: string } {
  const bootIdFile = '/proc/sys/kernel/random/boot_id';
  return {
    bootId: fs.existsSync(bootIdFile) ? fs.readFileSync(bootIdFile, 'utf8').trim() : '',
    writer: `halprof ${VERSION}`,
  };
}

/** The first of the launchers' variables that holds a rank. */
export function ownRank(): number | null {
  const text = RANK_VARIABLES.map((name) => process.env[name]).find(
    (value) => /^\d+$/.test(value ?? '') && Number(value) < ABSENT,
  );
  return text === undefined ? null : Number(text);
}

function title(): string {
  const script = process.argv.at(1);
  const untouched = path.basename(process.title) === path.basename(process.argv0);
  return untouched && script
    ? `${path.basename(process.title)} ${path.basename(script)}`
    : process.title;
}

/** The chunks that say whose session this is, and when and where it ran. */
export function identityChunks(
  driver: string,
  settings: Settings,
  collection: number,
): PendingChunk[] {
  constants ??= readConstants();
  const session = {
    ...constants,
    wallTimeNs: addon().wallClockNs(),
    hostTimeNs: process.hrtime.bigint(),
    name: driver,
    hostName: os.hostname(),
    families: BigInt(bitsOf(settings.families)),
    attributes: settings.attributes,
    filter: settings.filter.toString(),
    collection,
  };
  return [
    pendingChunk('session-begin', 0, [session]),
    pendingChunk('processes', OWN_PROCESS, [{ pid: process.pid, rank: ownRank(), title: title() }]),
  ];
}
