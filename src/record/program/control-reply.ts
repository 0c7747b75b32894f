import path from 'node:path';

/** The text of a recorder's answer, which `askRecorder` takes apart. */
export const controlReply = (file: string | undefined, note: string): string =>
  `${file ? path.resolve(file) : ''}\n${note}`;
