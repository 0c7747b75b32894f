// `halprof/opentelemetry`. It imports nothing of OpenTelemetry: the caller passes a meter in.
export {
  openTelemetrySink,
  type OpenTelemetryMeter,
  type OpenTelemetryOptions,
} from './integrations/opentelemetry.js';
