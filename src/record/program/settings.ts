import type { Family } from '../recorder/gate.js';

export interface RecordSettings {
  output: string | undefined;
  families: Family[];
  filter: string | undefined;
  strict: boolean;
  compress: boolean;
  bufferBytes: number | undefined;
  delayMs: number;
  durationMs: number | undefined;
  listen: string | undefined;
  paused: boolean;
  flightBytes: number | undefined;
  preload: boolean;
  hasCommand: boolean;
  notify: (message: string) => void;
}
