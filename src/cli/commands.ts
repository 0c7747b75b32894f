import type { Command } from './command.js';

/** Every command, in the order that help lists them. Only the one that runs is loaded. */
export const COMMANDS: Record<string, [about: string, () => Promise<{ command: Command }>]> = {
  summary: [
    'Say whether a capture is complete, and where its time went',
    () => import('./summary.js'),
  ],
  export: ['Convert captures to another format', () => import('./export.js')],
};
