// Records Debian's llama.cpp and summarises it, on an AMD GPU or else on the virtual one.
import { llamaCpp, tinyModel } from '../test/support/llama.js';
import { chooseGpu, halprof } from './demo.js';

const [file = 'llama.halprof'] = process.argv.slice(2);

console.log('On first use, this downloads 480 MB and unpacks it to 5.7 GB in .tools/.');
const llama = llamaCpp();
const { env } = await chooseGpu(llama.rocmVersion);
console.log(`llama.cpp ${llama.version} runs a model of four layers with random weights.`);
const bench = llama.command('llama-bench', '-m', tinyModel(), '-p', '256', '-n', '16', '-r', '1');
// ggml complains, once for each kind of backend, that it is not installed under /usr.
const hide = /^ggml_backend_load_best: failed to enumerate/;
await halprof(['record', '-o', file, '--', ...bench], { env, hide });
await halprof(['summary', file]);
