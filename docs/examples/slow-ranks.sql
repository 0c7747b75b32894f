-- For each kernel, the ranks whose median is over 10% above that of the median rank.
WITH dispatches AS (
  SELECT * FROM read_csv('rank*.csv', header = true, quote = '"', escape = '"', types = {
    'host': 'VARCHAR', 'name': 'VARCHAR', 'symbol': 'VARCHAR', 'range': 'VARCHAR',
    'rank': 'UINTEGER', 'duration_ns': 'BIGINT', 'event_id': 'UBIGINT',
    'submission_id': 'UBIGINT', 'start_tick': 'UBIGINT', 'end_tick': 'UBIGINT'})
  WHERE type = 'dispatch' AND duration_ns IS NOT NULL
), ranks AS (
  SELECT host, rank, name, source, median(duration_ns) AS p50_ns
  FROM dispatches GROUP BY ALL
)
SELECT host, rank, name, p50_ns,
       round(p50_ns / median(p50_ns) OVER (PARTITION BY name, source), 2) AS ratio
FROM ranks
QUALIFY ratio > 1.1
ORDER BY ratio DESC;
