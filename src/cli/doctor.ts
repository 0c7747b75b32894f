import { examine } from '../api/doctor/examine.js';
import type { Diagnosis } from '../api/doctor/diagnosis.js';
import { invalid } from '../base/errors.js';
import { printable } from '../report/printable.js';
import { defineCommand } from './command.js';
import { print, printJson } from './streams.js';

function textOf(finding: Diagnosis): string {
  const line = (level: string, topic: string, text: string): string =>
    `${level.padEnd(9)}${topic.padEnd(13)}${printable(text)}\n`;
  const remedy = finding.level === 'ok' ? '' : line('', '', `Remedy: ${finding.remedy}`);
  return line(finding.level, finding.topic, finding.message) + remedy;
}

export const command = defineCommand({
  usage: '[options]',
  details: 'It exits with 1 if it finds a problem, which prevents recording. A warning does not.',
  flags: { json: { help: 'Print the findings as JSON' } },
  async run(flags, operands) {
    if (operands.length > 0) throw invalid(`doctor takes no operand, such as '${operands[0]}'`);
    const findings = await examine();
    await (flags.json ? printJson({ findings }) : print(findings.map(textOf).join('')));
    return Number(findings.some(({ level }) => level === 'problem'));
  },
});
