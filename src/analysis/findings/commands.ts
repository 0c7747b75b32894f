// The commands that findings suggest, as a shell would take them.

/** More files than this are named by a glob. */
const FILES_LISTED = 8;
const OUTPUTS = {
  summary: '',
  report: ' -o report.html',
  export: ' --format perfetto -o timeline.pftrace',
};

const quoted = (word: string): string =>
  /^[\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

function globOf(files: readonly string[]): string {
  const [first] = files;
  let [head, tail] = [first.length, first.length];
  for (const file of files) while (!file.startsWith(first.slice(0, head))) head--;
  for (const file of files) {
    tail = Math.min(tail, file.length - head);
    while (!file.endsWith(first.slice(first.length - tail))) tail--;
  }
  return `${quoted(first.slice(0, head))}*${quoted(first.slice(first.length - tail))}`;
}

export class Commands {
  private readonly input: string;

  /** `step` is the glob that the user gave for steps, which a closer look needs too. */
  constructor(files: readonly string[], step: string | undefined) {
    const paths = files.map((file) =>
      file === 'standard input' ? '-' : file.replace(/^-/, './-'),
    );
    const input = paths.length > FILES_LISTED ? globOf(paths) : paths.map(quoted).join(' ');
    this.input = step === undefined ? input : `${input} --step ${quoted(step)}`;
  }

  whole(command: keyof typeof OUTPUTS, flags = ''): string {
    return `halprof ${command} ${this.input}${flags && ` ${flags}`}${OUTPUTS[command]}`;
  }

  /** Looks at a stretch of time, with a little more on either side. */
  around(command: keyof typeof OUTPUTS, startNs: number, endNs: number): string {
    const marginNs = (endNs - startNs) / 50;
    const unitNs = Math.max(1000, 10 ** Math.floor(Math.log10(marginNs)));
    const ms = (units: number): string => `${(Math.max(0, units) * unitNs) / 1e6}ms`;
    const from = Math.floor((startNs - marginNs) / unitNs);
    const to = Math.max(from + 1, 1, Math.ceil((endNs + marginNs) / unitNs));
    return this.whole(command, `--from ${ms(from)} --to ${ms(to)}`);
  }
}
