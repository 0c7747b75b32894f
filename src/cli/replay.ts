import { replayWithCounters } from '../api/replay-counters.js';
import { invalid } from '../base/errors.js';
import { BACKENDS } from '../integrations/hip/native.js';
import { ELEMENT_TYPES } from '../integrations/replay/outputs.js';
import { DEFAULTS, replay } from '../integrations/replay/replay.js';
import { resultText } from '../integrations/replay/result-text.js';
import { defineCommand } from './command.js';
import { countersText } from './replay-counters.js';
import { complain, print, printJson } from './streams.js';
import { counterList, decimal, percentage, triple, wholeNumber } from './values.js';

const NEED_A_CANDIDATE = ['candidate-grid', 'candidate-block'] as const;

export const command = defineCommand({
  usage: 'FIXTURE_DIR --module FILE [options]',
  details:
    'A fixture holds manifest.txt, args.bin and alloc-<id>.bin files. With --candidate, both modules\n' +
    'run in alternating order on the same inputs, and outputs that differ give exit status 1.',
  flags: {
    module: { value: 'FILE', help: 'The code object to run: the control' },
    candidate: { value: 'FILE', help: 'A code object to compare with it' },
    'candidate-grid': { value: 'X,Y,Z', help: "The candidate's own grid, in blocks" },
    'candidate-block': { value: 'X,Y,Z', help: "The candidate's own block" },
    pairs: { value: 'N', help: `Timed pairs of samples (${DEFAULTS.pairs})` },
    launches: { value: 'N', help: `Launches in each sample (${DEFAULTS.launches})` },
    warmup: { value: 'N', help: `Untimed pairs before those (${DEFAULTS.warmup})` },
    timing: { choices: ['dispatch', 'events'], help: 'What times a sample (dispatch, on HIP)' },
    margin: { value: 'PERCENT', help: `A change that counts as none (${DEFAULTS.marginPercent})` },
    tolerance: { value: 'X', help: 'Let outputs differ by X times the larger of 1 and the value' },
    element: { choices: ELEMENT_TYPES, help: `How --tolerance reads them (${DEFAULTS.element})` },
    'prep-blocks': {
      value: 'N',
      help: `Blocks of the <name>_prep kernel (${DEFAULTS.prepBlocks})`,
    },
    counters: { value: 'LIST', help: 'Also collect these; see `halprof counters`' },
    'output-dir': { value: 'DIR', help: 'Write the resulting allocations here' },
    device: { value: 'N', help: "The runtime's ordinal of the GPU (0)" },
    backend: { choices: BACKENDS, help: 'The runtime (hip); cuda is experimental' },
    json: { help: 'Print JSON, as schemas/replay.json describes' },
  },
  async run(flags, operands) {
    if (operands.length !== 1)
      throw invalid(`replay takes one FIXTURE_DIR, not ${operands.length}`);
    if (!flags.module) throw invalid('replay needs --module FILE, the code object to run');
    const stray = flags.candidate ? undefined : NEED_A_CANDIDATE.find((name) => flags[name]);
    if (stray) throw invalid(`--${stray} needs --candidate`);
    if (flags.element && !flags.tolerance) throw invalid('--element needs --tolerance');
    const counters = counterList(flags.counters);
    const options = {
      module: flags.module,
      candidate: flags.candidate,
      candidateGrid: triple('candidate-grid', flags['candidate-grid']),
      candidateBlock: triple('candidate-block', flags['candidate-block']),
      pairs: wholeNumber('pairs', flags.pairs),
      launches: wholeNumber('launches', flags.launches),
      warmup: wholeNumber('warmup', flags.warmup),
      timing: flags.timing,
      marginPercent: percentage('margin', flags.margin),
      tolerance: decimal('tolerance', flags.tolerance),
      element: flags.element,
      prepBlocks: wholeNumber('prep-blocks', flags['prep-blocks']),
      outputDir: flags['output-dir'],
      device: wholeNumber('device', flags.device),
      backend: flags.backend,
    };
    const counted = counters && (await replayWithCounters(operands[0], counters, options));
    const result = counted ?? replay(operands[0], options);
    result.warnings.forEach(complain);
    const unit = flags.tolerance ? 'element' : 'byte';
    const text = resultText(result, unit) + (counted ? countersText(counted.counters) : '');
    await (flags.json ? printJson(result) : print(text));
    return result.outputsMatch === false ? 1 : 0;
  },
});
