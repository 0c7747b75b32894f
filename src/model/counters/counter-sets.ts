// From the names that a user gives to sets of counters that the hardware can count at once.
import { invalid } from '../../base/errors.js';
import { unknownChoice } from '../../base/near-miss.js';
import { BLOCKS, COUNTER_NAMES, countersOf, slotsOf, type HardwareCounter } from './catalogue.js';
import { DERIVED_METRICS, METRIC_GROUPS, metricsOf } from './derived-metrics.js';

const NAMES = [...[...METRIC_GROUPS, ...DERIVED_METRICS].map(({ name }) => name), ...COUNTER_NAMES];

/** Undefined unless `name` has a colon. */
function rawCounter(name: string): HardwareCounter | undefined {
  if (!name.includes(':')) return undefined;
  const [, given, digits] = /^(\w+):(\d+|0x[\da-f]+)$/i.exec(name) ?? [];
  if (!given) throw invalid(`a raw counter is BLOCK:EVENT, such as SQ:4, and '${name}' is not`);
  const [block, event] = [given.toUpperCase(), Number(digits)];
  if (!BLOCKS.includes(block)) throw invalid(unknownChoice('counter block', given, BLOCKS));
  // A larger number would spill into the register's other fields.
  const limit = block === 'SQ' ? 512 : 1024;
  if (event >= limit) throw invalid(`the events of ${block} are 0 to ${limit - 1}, not ${digits}`);
  const description = `Event ${event} of the ${block} block.`;
  return { name: `${block}:${event}`, block, event, unit: 'count', description };
}

/** The catalogue's spelling of a name in any case. Refuses one that no GPU has. */
export function counterName(given: string): string {
  const name =
    rawCounter(given)?.name ?? NAMES.find((known) => known.toLowerCase() === given.toLowerCase());
  if (name) return name;
  const hint = unknownChoice('counter', given, NAMES).replace(/: choose from .*/s, '.');
  throw invalid(`${hint} \`halprof counters\` lists them`);
}

/**
 * The counters that a name stands for, in groups that are best counted on the same launch. There are
 * none if the target lacks it.
 */
export function countersFor(name: string, target: string): HardwareCounter[][] {
  const catalogue = countersOf(target);
  const counter = rawCounter(name) ?? catalogue.find((known) => known.name === name);
  if (counter) return [[counter]];
  const metric = metricsOf(target).find((known) => known.name === name);
  const members = metric?.parts ?? METRIC_GROUPS.find((group) => group.name === name)?.members;
  if (members) return members.flatMap((member) => countersFor(member, target));
  return metric ? [catalogue.filter((known) => metric.inputs.includes(known.name))] : [];
}

/** One event under two names counts as too many, since its values could not be told apart. */
const fits = (set: HardwareCounter[]): boolean =>
  set.every(({ block, event }) => {
    const inBlock = set.filter((other) => other.block === block);
    const twins = inBlock.filter((other) => other.event === event);
    return inBlock.length <= slotsOf(block) && twins.length === 1;
  });

/**
 * Puts each group, whole, into the first set that has room for it. A block that can count all of its
 * counters at once has them in every set, so that only the others take turns.
 */
export function packSets(groups: HardwareCounter[][]): HardwareCounter[][] {
  const sets: HardwareCounter[][] = [];
  const lacking = (set: HardwareCounter[], group: HardwareCounter[]): HardwareCounter[] =>
    group.filter(({ name }) => !set.some((present) => present.name === name));
  for (const group of groups.toSorted((a, b) => b.length - a.length)) {
    if (sets.some((set) => lacking(set, group).length === 0)) continue;
    const roomy = sets.find((set) => fits([...set, ...lacking(set, group)]));
    if (roomy) roomy.push(...lacking(roomy, group));
    else sets.push([...group]);
  }
  const all = [...new Map(groups.flat().map((counter) => [counter.name, counter])).values()];
  const constant = all.filter(({ block }) => fits(all.filter((other) => other.block === block)));
  return sets.map((set) => [...set, ...lacking(set, constant)]);
}
