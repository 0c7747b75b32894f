// `halprof/experimental`: outside the compatibility promise.
import { HalprofError, invalid } from './base/errors.js';
import { unknownChoice } from './base/near-miss.js';
import { wrongValue } from './options/values.js';
import type { Device } from './record/session/device.js';
import {
  PROVIDED_FAMILIES,
  type ProvidedFamily,
  type Provider,
} from './record/session/providers.js';

export type {
  ProvidedFamily,
  Provider,
  ProviderLayout,
  ProviderRecords,
  ProviderRequest,
} from './record/session/providers.js';

/** Makes `provider` the source of a family, for the device's later sessions. */
export function addProvider(device: Device, family: ProvidedFamily, provider: Provider): void {
  if (!(device?.providers instanceof Map))
    throw wrongValue('addProvider: device', 'what openDevice gave', device);
  if (!PROVIDED_FAMILIES.includes(family)) {
    throw invalid(`addProvider: ${unknownChoice('family', String(family), PROVIDED_FAMILIES)}`);
  }
  for (const step of ['enable', 'drain', 'disable']) {
    const method = (Object(provider) as Record<string, unknown>)[step];
    if (typeof method !== 'function')
      throw wrongValue(`addProvider: provider.${step}`, 'a function', method);
  }
  if (device.providers.has(family)) {
    throw new HalprofError('ALREADY_EXISTS', `addProvider: '${family}' already has a provider`);
  }
  device.providers.set(family, provider);
}
