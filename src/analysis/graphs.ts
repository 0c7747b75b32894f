// Kernel time by the nodes of the runtime's graphs.
import type { Key } from '../base/key-cache.js';
import { groupBy } from '../base/maps.js';
import { DispatchEventWord as Word } from '../format/generated/words.js';
import type { Process, Scopes } from '../model/scopes.js';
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
import type { Renumbering } from './slices/renumbering.js';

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

/** Nodes fold into their graph, and then graphs into their process. */
function coarser([process, graph, node]: Key): Key {
  return [process, node === FOLDED ? FOLDED : graph, FOLDED, 0, 0, 0, 0, 0];
}

const numberOf = (word: number): number | null => (word === FOLDED ? null : word >>> 0);

export class Graphs implements Pass<KeyedLaunches[]> {
  readonly types = ['dispatch-events'] as const;
  private readonly nodes: Breakdown;

  constructor(private readonly scopes: Scopes) {
    this.nodes = new Breakdown(scopes.arena, coarser);
  }

  add({ process, columns, kernels: spans }: DecodedChunk): void {
    if (!spans || columns.constant(Word.graph) === 0) return;
    const [graph, node] = [spans.column(Word.graph), spans.column(Word.graphNode)];
    const [own, zero] = [
      columns.filledWith(process.index, 'process'),
      columns.filledWith(0, 'zero'),
    ];
    const rows = this.nodes.rowsOf(spans, [own, graph, node, spans.kernel, zero, zero, zero, zero]);
    for (let i = 0; i < spans.count; i++) if (graph[i] === 0) rows[i] = -1;
    this.nodes.add(spans, rows);
  }

  takeSubtotal(last: boolean): KeyedLaunches[] {
    return last ? this.nodes.rows() : [];
  }

  merge(nodes: KeyedLaunches[], { kernels }: Renumbering): void {
    this.nodes.merge(nodes, (key) =>
      key[2] === FOLDED ? key : (key.with(3, kernels[key[3]]) as Key),
    );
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
