/** `problem` prevents recording GPU work; `warning` may spoil it. */
export type Diagnosis =
  | { topic: string; level: 'ok'; message: string }
  | { topic: string; level: 'warning' | 'problem'; message: string; remedy: string };

export const ok = (topic: string, message: string): Diagnosis => ({ topic, level: 'ok', message });

const needingRemedy =
  (level: 'warning' | 'problem') =>
  (topic: string, message: string, remedy: string): Diagnosis => ({
    topic,
    level,
    message,
    remedy,
  });

export const warning = needingRemedy('warning');
export const problem = needingRemedy('problem');

/**
 * Splits an error that reads "what is wrong: what to do" into a message and a remedy. Any other
 * error gets `otherwise` as its remedy.
 */
export function problemFrom(topic: string, { message }: Error, otherwise: string): Diagnosis {
  const [what, ...rest] = message.replace(/^openDevice: /, '').split(': ');
  const remedy = rest.join(': ').replace(", or choose the 'host' driver", '');
  return /^(load|add|check|pass|install) /.test(remedy)
    ? problem(topic, what, remedy)
    : problem(topic, message, otherwise);
}
