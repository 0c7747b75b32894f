import { ENDPOINT_VARIABLE } from '../../record/generated/protocol.js';
import { ok, warning, type Diagnosis } from './diagnosis.js';

interface Conflict {
  variables: string[];
  /** The values that matter; by default any that is not empty. */
  pattern?: RegExp;
  effect: string;
  remedy: string;
}

const OTHER_PROFILER = {
  effect: 'loads another profiler, whose work will be in the times that halprof records',
  remedy: 'unset it, unless you mean to run both',
};

const CONFLICTS: Conflict[] = [
  { variables: ['HSA_TOOLS_LIB'], pattern: /^(?!"?[^ ]*libhalprof\.so"?$)./, ...OTHER_PROFILER },
  { variables: ['ROCP_TOOL_LIBRARIES', 'ROCPROFILER_REGISTER_LIBRARY'], ...OTHER_PROFILER },
  { variables: ['LD_PRELOAD'], pattern: /rocprof|roctracer|omnitrace/, ...OTHER_PROFILER },
  {
    variables: ['HSA_TOOLS_ROCPROFILER_V1_TOOLS'],
    pattern: /^(0+|off|false|no|n|f)$/i,
    effect: 'makes ROCm skip halprof in a program that has a rocprofiler client, as PyTorch does',
    remedy: '`halprof record` overrides it; see that no script of yours sets it again',
  },
  {
    variables: [ENDPOINT_VARIABLE],
    effect: 'sends the records of programs started here to that recorder',
    remedy: 'unset it, unless that recorder is the one you want',
  },
  {
    variables: ['ROCR_VISIBLE_DEVICES', 'HIP_VISIBLE_DEVICES', 'CUDA_VISIBLE_DEVICES'],
    pattern: /^(-1)?$/,
    effect: 'can hide every GPU from programs',
    remedy: 'unset it, or list the GPUs to use',
  },
  {
    variables: ['AMD_SERIALIZE_KERNEL', 'AMD_SERIALIZE_COPY', 'HIP_LAUNCH_BLOCKING'],
    pattern: /^[1-9]/,
    effect: 'makes HIP wait for each launch, so the timeline will not be that of a normal run',
    remedy: 'unset it',
  },
];

export function examineSettings(environment: NodeJS.ProcessEnv): Diagnosis[] {
  const findings = CONFLICTS.flatMap(({ variables, pattern = /./, effect, remedy }) =>
    variables.flatMap((name) => {
      const value = environment[name];
      if (value === undefined || !pattern.test(value)) return [];
      return [warning('settings', `${name}='${value}' ${effect}`, remedy)];
    }),
  );
  return findings.length > 0 ? findings : [ok('settings', 'no variable conflicts with recording')];
}
