import { HalprofError } from '../../base/errors.js';
import { counted } from '../../model/problems.js';
import type { Device } from '../../record/session/device.js';
import { openDevice } from '../functions.js';
import { ok, problemFrom, type Diagnosis } from './diagnosis.js';

/** Opens the GPUs as `record` does. There is no device if that fails. */
export async function examineGpus(): Promise<{ findings: Diagnosis[]; device?: Device }> {
  try {
    const device = await openDevice({ driver: 'amdgpu' });
    const gpus = device.physicalDevices;
    const findings = [
      ok('driver', `amdgpu's KFD lists ${counted(gpus.length, 'GPU')}`),
      ok('permissions', 'this user may open /dev/kfd'),
      ...gpus.map(({ index, name, pciAddress, uuid }) =>
        ok('gpu', `device ${index}: ${name} at ${pciAddress}, ${uuid ?? 'with no UUID'}`),
      ),
    ];
    return { findings, device };
  } catch (error) {
    if (!(error instanceof HalprofError)) throw error;
    const topic = error.code === 'PERMISSION_DENIED' ? 'permissions' : 'driver';
    return { findings: [problemFrom(topic, error, 'look in dmesg for errors from amdgpu')] };
  }
}
