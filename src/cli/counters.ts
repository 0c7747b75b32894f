import { invalid } from '../base/errors.js';
import { countersOf, GFX_TARGETS, type GfxTarget } from '../model/counters/catalogue.js';
import { METRIC_GROUPS, metricsOf } from '../model/counters/derived-metrics.js';
import { defineCommand } from './command.js';
import { print, printJson } from './streams.js';

interface Listed {
  name: string;
  description: string;
}

interface Listing {
  target: GfxTarget;
  groups: (Listed & { metrics: string[] })[];
  metrics: (Listed & { unit: string; counters: string[] })[];
  counters: Listed[];
}

function listingOf(target: GfxTarget): Listing {
  const metrics = metricsOf(target).map(({ name, unit, description, inputs }) => ({
    name,
    unit,
    description,
    counters: inputs,
  }));
  const groups = METRIC_GROUPS.map(({ name, description, members }) => ({
    name,
    description,
    metrics: members.filter((member) => metrics.some((metric) => metric.name === member)),
  }));
  return { target, groups, metrics, counters: countersOf(target) };
}

/** Each name comes once, with its targets unless all of them have it. */
function section(
  title: string,
  key: Exclude<keyof Listing, 'target'>,
  listings: Listing[],
): string {
  const rows = new Map<string, { description: string; targets: string[] }>();
  for (const listing of listings) {
    for (const { name, description } of listing[key]) {
      rows.set(name, {
        description,
        targets: [...(rows.get(name)?.targets ?? []), listing.target],
      });
    }
  }
  const lines = [...rows].map(([name, { description, targets }]) => {
    const only = targets.length < listings.length ? ` (${targets.join(', ')})` : '';
    return `  ${name.padEnd(26)}${description}${only}\n`;
  });
  return `${title}\n${lines.join('')}\n`;
}

export const command = defineCommand({
  usage: '[options]',
  details: 'These are the names that `record --counters` and `replay --counters` take.',
  flags: {
    gfx: { value: 'TARGET', choices: GFX_TARGETS, help: `Only one of ${GFX_TARGETS.join(', ')}` },
    json: { help: 'Print JSON, with each event and the counters that each metric needs' },
  },
  async run(flags, operands) {
    if (operands.length > 0) throw invalid(`counters takes no operand, such as '${operands[0]}'`);
    const targets = flags.gfx ? [flags.gfx] : GFX_TARGETS;
    const listings = targets.map(listingOf);
    const text = [
      section('Groups', 'groups', listings),
      section(`Derived metrics of ${targets.join(', ')}`, 'metrics', listings),
      section(`Hardware counters of ${targets.join(', ')}`, 'counters', listings),
      'Give any other counter, or any of another GPU, as BLOCK:EVENT, such as SQ:4.\n',
    ];
    await (flags.json ? printJson({ targets: listings }) : print(text.join('')));
    return 0;
  },
});
