import fs from 'node:fs';
import { HalprofError } from '../../base/errors.js';
import { isKnownTarget } from '../../model/counters/catalogue.js';
import type { Device } from '../../record/session/device.js';
import type { PhysicalDevice } from '../../record/session/physical-devices.js';
import { ok, warning, type Diagnosis } from './diagnosis.js';

/** gfx11 and gfx12 switch off idle blocks, counters included, unless told to keep a steady state. */
function mayPowerDown({ gfxTarget, pciAddress }: PhysicalDevice): boolean {
  if (!/^gfx1[12]/.test(gfxTarget ?? '')) return false;
  const file = `/sys/bus/pci/devices/${pciAddress}/power_dpm_force_performance_level`;
  return !fs.existsSync(file) || !fs.readFileSync(file, 'utf8').startsWith('profile_');
}

/** Whether each kind of GPU can give counters and thread traces. Recording works without them. */
export async function examineCounters(device: Device): Promise<Diagnosis[]> {
  const findings: Diagnosis[] = [];
  const targets = device.physicalDevices.map(({ gfxTarget }) => gfxTarget);
  for (const target of new Set(targets)) {
    try {
      await device.tryCounters(targets.indexOf(target));
    } catch (error) {
      if (!(error instanceof HalprofError)) throw error;
      const [what, remedy = ''] = error.message.split(/: (?=install )/);
      findings.push(warning('counters', what, remedy));
      continue;
    }
    const naming = isKnownTarget(target) ? '' : ', whose counters must be given as BLOCK:EVENT';
    findings.push(ok('counters', `AMD's aqlprofile loads, and knows ${target}${naming}`));
    if (!device.physicalDevices.some((gpu) => gpu.gfxTarget === target && mayPowerDown(gpu)))
      continue;
    const remedy =
      'before counting, run `amd-smi set -l stable_std` as root; it changes the clocks';
    findings.push(warning('counters', `${target} counts only in a stable power state`, remedy));
  }
  return findings;
}
