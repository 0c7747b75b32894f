// Kernel time by the nodes of the runtime's graphs.
import type { Key, KeyTable } from '../base/key-table.js';
import { groupBy } from '../base/maps.js';
import { DispatchEventWord as Word } from '../format/generated/words.js';
import type { Process, Scopes } from '../model/scopes.js';
import type { Spans } from '../model/spans.js';
import { kernelOf } from '../model/symbols.js';
import type { DecodedChunk } from '../model/timeline.js';
import {
  Breakdown,
  FOLDED,
  statisticsOf,
  type KeyedLaunches,
  type LaunchStatistics,
} from './breakdown.js';
import type { Analysis, Pass } from './pass.js';

const MAX_NODES = 8192;

/** One kernel of a graph, over all the graph's launches. */
export interface GraphNodeSummary extends LaunchStatistics {
  /** Both are null for all those too small to be listed. */
  node: number | null;
  name: string | null;
}

export interface GraphSummary {
  host: string;
  session: number;
  pid: number | null;
  /** Null for all those too small to be listed. */
  graph: number | null;
  totalNs: number;
  /** In the graph's order. */
  nodes: GraphNodeSummary[];
}

function hasNodes({ words, record, count }: Spans): boolean {
  for (let i = 0; i < count; i++) if (words[record[i] + Word.graph] !== 0) return true;
  return false;
}

function numberNodes(spans: Spans, { index }: Process, table: KeyTable, ids: Int32Array): void {
  const { words, record, count, kernel } = spans;
  for (let i = 0; i < count; i++) {
    const graph = words[record[i] + Word.graph] | 0;
    const node = words[record[i] + Word.graphNode] | 0;
    ids[i] = graph === 0 ? -1 : table.idOf(index, graph, node, kernel[i], 0, 0, 0, 0);
  }
}

/** Nodes fold into their graph, and then graphs into their process. */
function coarser([process, graph, node]: Key): Key {
  return [process, node === FOLDED ? FOLDED : graph, FOLDED, 0, 0, 0, 0, 0];
}

const numberOf = (word: number): number | null => (word === FOLDED ? null : word >>> 0);

export class Graphs implements Pass {
  readonly types = ['dispatch-events'] as const;
  private readonly nodes = new Breakdown(coarser);

  constructor(private readonly scopes: Scopes) {}

  add({ chunk, process, kernels: spans }: DecodedChunk): void {
    // IREE records no graphs, and looking would convert its dispatches.
    if (!spans || chunk.unconverted || !hasNodes(spans)) return;
    this.nodes.add(spans, (table, ids) => numberNodes(spans, process, table, ids));
  }

  merge(later: this): void {
    this.nodes.merge(later.nodes);
  }

  finish({ summary }: Analysis): void {
    // Twice, since graphs fold only after their nodes have.
    this.nodes.trim(MAX_NODES);
    this.nodes.trim(MAX_NODES);
    const { queues, symbols } = this.scopes;
    const processes: Process[] = [];
    for (const { process } of queues) processes[process.index] = process;
    const nodeOf = (row: KeyedLaunches): GraphNodeSummary => {
      const node = numberOf(row.key[2]);
      const name = node === null ? null : kernelOf(symbols, row.key[3]).name;
      return { node, name, ...statisticsOf(row) };
    };
    summary.graphs = [...groupBy(this.nodes.rows(), ({ key }) => `${key[0]} ${key[1]}`).values()]
      .map((rows) => {
        const [process, graph] = rows[0].key;
        const { session, pid } = processes[process];
        const nodes = rows.sort((a, b) => (a.key[2] >>> 0) - (b.key[2] >>> 0)).map(nodeOf);
        const totalNs = nodes.reduce((sum, node) => sum + node.totalNs, 0);
        const place = { host: session.host, session: Number(session.facts.id), pid };
        return { ...place, graph: numberOf(graph), totalNs, nodes };
      })
      .sort((a, b) => b.totalNs - a.totalNs);
  }
}
