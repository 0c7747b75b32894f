// Writes the files that the amdgpu driver would publish, under a folder that stands in for `/`.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const TOPOLOGY = 'sys/devices/virtual/kfd/kfd/topology';

/**
 * An MI210, an MI300X and a Radeon RX 7900 XTX, and a chip that aqlprofile does not know. `engines`
 * and `l2Instances` are those of one XCC.
 */
export const CHIPS = {
  gfx90a: {
    ...{ name: 'aldebaran', version: 90010, deviceId: 0x740f, clockMhz: 1700 },
    ...{ xccs: 1, engines: 8, computeUnits: 104, l2Instances: 32, waveCyclesEvent: 74 },
  },
  gfx942: {
    ...{ name: 'ip discovery', version: 90402, deviceId: 0x74a1, clockMhz: 2100 },
    ...{ xccs: 8, engines: 4, computeUnits: 304, l2Instances: 16, waveCyclesEvent: 79 },
  },
  gfx1100: {
    ...{ name: 'ip discovery', version: 110000, deviceId: 0x744c, clockMhz: 2304 },
    ...{ xccs: 1, engines: 6, computeUnits: 96, l2Instances: 32, waveCyclesEvent: 24 },
  },
  gfx803: {
    ...{ name: 'fiji', version: 80003, deviceId: 0x7300, clockMhz: 1000 },
    ...{ xccs: 1, engines: 4, computeUnits: 64, l2Instances: 16, waveCyclesEvent: 0 },
  },
};

function shaderProperties({ version, xccs, engines, computeUnits }) {
  const [simds, arrays, waves, lanes] = version >= 100000 ? [2, 2, 16, 32] : [4, 1, 8, 64];
  return {
    simd_count: computeUnits * simds,
    max_waves_per_simd: waves,
    wave_front_size: lanes,
    array_count: xccs * engines * arrays,
    simd_arrays_per_engine: arrays,
    cu_per_simd_array: Math.ceil(computeUnits / xccs / engines / arrays),
    simd_per_cu: simds,
    num_xcc: xccs,
  };
}

/** The identity of virtual GPU `index`. The unique ids lie above 2^63. */
export function gpuIdentity(index, gfxTarget) {
  const [domain, bus] = [index >> 1, 0x43 + 0x20 * index];
  const uniqueId = 0xc0de5eed0badf001n + BigInt(index) * 0x0101010101010101n;
  return {
    gpuId: 41000 + 1111 * index,
    renderMinor: 128 + index,
    uniqueId,
    uuid: `GPU-${uniqueId.toString(16)}`,
    domain,
    locationId: bus << 8,
    pciAddress: `000${domain}:${bus.toString(16)}:00.0`,
    gfxTarget,
  };
}

const cpuNode = () => ({
  gpu_id: 0,
  name: '',
  properties: {
    cpu_cores_count: os.cpus().length,
    simd_count: 0,
    mem_banks_count: 1,
    caches_count: 0,
    io_links_count: 0,
    cpu_core_id_base: 0,
    gfx_target_version: 0,
    drm_render_minor: 0,
  },
  'mem_banks/0/properties': { heap_type: 0, size_in_bytes: os.totalmem() },
});

// Unless a GPU has a large BAR, a stray host read of its memory faults.
const gpuNode = (gpu, node, largeBar, chip = CHIPS[gpu.gfxTarget]) => ({
  gpu_id: gpu.gpuId,
  name: chip.name,
  properties: {
    cpu_cores_count: 0,
    ...shaderProperties(chip),
    mem_banks_count: 1,
    caches_count: 1,
    io_links_count: 1,
    lds_size_in_kb: 64,
    max_slots_scratch_cu: 32,
    gfx_target_version: chip.version,
    vendor_id: 0x1002,
    device_id: chip.deviceId,
    location_id: gpu.locationId,
    domain: gpu.domain,
    drm_render_minor: gpu.renderMinor,
    num_sdma_engines: 2,
    num_sdma_queues_per_engine: 8,
    num_cp_queues: 24,
    num_gws: 64, // Without these there are no cooperative queues.
    max_engine_clk_fcompute: chip.clockMhz,
    fw_version: 78,
    // 64-bit doorbells, firmware that supports a debugger, and no SVM. Without that firmware,
    // hsa_shut_down of ROCm 6.4 and 7.2 stops halfway, and a second hsa_init fails.
    capability: 2 ** 13 + 2 ** 29,
    unique_id: gpu.uniqueId,
  },
  'mem_banks/0/properties': {
    heap_type: largeBar ? 1 : 2,
    size_in_bytes: 16 * 2 ** 30,
    width: 4096,
  },
  'caches/0/properties': { processor_id_low: 0, level: 1, size: 16, type: 9 },
  'io_links/0/properties': { type: 2, node_from: node, node_to: 0, weight: 20, flags: 1 },
});

/** Writes each entry of `files` under `folder`. An object becomes `name value` lines. */
function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    const lines =
      typeof content === 'object' ? Object.entries(content).map((e) => e.join(' ')) : [content];
    const file = path.join(folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, `${lines.join('\n')}\n`);
  }
}

/** Fills `root` for `gpus`, which come from `gpuIdentity`. */
export function writeTopology(root, gpus, { hasKfd, largeBar }) {
  writeFiles(path.join(root, TOPOLOGY), {
    generation_id: 1,
    system_properties: { platform_oem: 0, platform_id: 0, platform_rev: 0 },
  });
  const nodes = [cpuNode(), ...gpus.map((gpu, index) => gpuNode(gpu, index + 1, largeBar))];
  nodes.forEach((files, node) => writeFiles(path.join(root, TOPOLOGY, `nodes/${node}`), files));
  writeFiles(root, {
    'proc/modules': 'amdgpu 4096 0 - Live 0x0',
    'sys/module/amdgpu/initstate': 'live',
    // These are for stat and directory listings. Opening them reaches the virtual driver.
    ...(hasKfd && { 'dev/kfd': '' }),
    ...Object.fromEntries(gpus.map((gpu) => [`dev/dri/renderD${gpu.renderMinor}`, ''])),
  });
  fs.mkdirSync(path.join(root, 'sys/class/kfd'), { recursive: true });
  fs.symlinkSync('../../devices/virtual/kfd/kfd', path.join(root, 'sys/class/kfd/kfd'));
}
