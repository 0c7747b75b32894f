import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { wrapError } from '../../base/errors.js';

/**
 * Scrapers are limited, because the recorder needs its file descriptors for the programs it
 * records.
 */
const MAX_CONNECTIONS = 32;
const TIMEOUT_MS = 30_000;

export interface MetricsAddress {
  host: string;
  /** 0 for any that is free. */
  port: number;
}

/** Serves `text()` at /metrics until `close` is called. */
export async function serveMetrics(
  { host, port }: MetricsAddress,
  text: () => string,
): Promise<{ url: string; close(): void }> {
  const server = http.createServer(({ method, url = '' }, response) => {
    const answer = (status: number, body: string, version = ''): void =>
      void response
        .writeHead(status, { 'Content-Type': `text/plain; ${version}charset=utf-8` })
        .end(body);
    if (url.split('?')[0] !== '/metrics') return answer(404, 'The metrics are at /metrics.\n');
    if (method !== 'GET' && method !== 'HEAD') return answer(405, 'Use GET.\n');
    try {
      answer(200, text(), 'version=0.0.4; ');
    } catch (error) {
      answer(500, `${wrapError('gathering the metrics', error).message}\n`);
    }
  });
  server.setTimeout(TIMEOUT_MS).maxConnections = MAX_CONNECTIONS;
  const place = host.includes(':') ? `[${host}]` : host;
  await once(server.listen(port, host), 'listening').catch((error: unknown) => {
    throw wrapError(`cannot serve metrics at ${place}:${port}`, error);
  });
  // A connection that cannot be accepted is the scraper's loss, and must not end the recording.
  server.on('error', () => {});
  return {
    url: `http://${place}:${(server.address() as AddressInfo).port}/metrics`,
    close: () => server.close().closeAllConnections(),
  };
}
