// A shape takes its colour from `--c`, which classes such as `slow` and `c1` set.
export const STYLE = `
:root { color-scheme: light dark; --ink: #1b2230; --faint: #5b6676; --rule: #dfe3ea; --paper: #f5f6f9;
  --card: #fff; --well: #f1f3f7; --good: #17703a; --bad: #bb2d22; --warn: #9a5b00; --c: #3574d4;
  --c0: #3574d4; --c1: #e8862a; --c2: #1f9e89; --c3: #9463d6; --c4: #d6568f; --c5: #b09a16;
  --c6: #45b3dd; --c7: #96623d; --other: #a3acba; --mono: ui-monospace, Menlo, Consolas, monospace; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ee; --faint: #9ba6b6; --rule: #2e3643; --paper: #0f1319; --card: #171c25;
    --well: #202733; --good: #62c987; --bad: #f5857b; --warn: #efb557; --c: #6a9ff0; --c0: #6a9ff0;
    --c1: #f0a055; --c2: #3fbfa8; --c3: #b08ce8; --c4: #e87fae; --c5: #cdb93c; --c6: #8fd8f2;
    --c7: #bb8a66; --other: #8793a5; }
}
${[0, 1, 2, 3, 4, 5, 6, 7].map((i) => `.c${i} { --c: var(--c${i}); }`).join(' ')}
.other { --c: var(--other); }
.slow { --c: var(--bad); }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
body { max-width: 78rem; margin: 0 auto; padding: 1.25rem 1.5rem 3rem; color: var(--ink);
  background: var(--paper); font: 14px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 1.35rem; }
h2 { margin: 0 0 .6rem; font-size: 1.1rem; }
h3 { margin: 0; font-size: .95rem; }
p, ul { margin: .2rem 0; }
p:empty { display: none; }
code { font: 12.5px/1.5 var(--mono); }
button, input { font: inherit; color: inherit; }
button { padding: 0; border: 0; background: none; cursor: pointer; }
.faint, th, .tick, .axis-title, figcaption span, .legend { color: var(--faint); }
nav { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; margin: .35rem 0 .7rem; }
a, .more { color: var(--c0); text-decoration: none; }
a:hover, .more:hover { text-decoration: underline; }
section, .verdict.bad { margin: .9rem 0; padding: 1rem 1.25rem; border: 1px solid var(--rule);
  border-radius: 8px; background: var(--card); }
.verdict > strong, .healthy { color: var(--good); }
.verdict.bad { border-left: 4px solid var(--bad); }
.verdict.bad > strong { color: var(--bad); font-size: 1.1rem; }
.verdict.unsure { --bad: var(--faint); }
.verdict ul { padding-left: 1.1rem; }
.findings { margin: 0; padding: 0; list-style: none; }
.findings li { display: grid; grid-template-columns: 12rem minmax(0, 1fr); gap: 0 1rem; padding: .6rem 0;
  border-top: 1px solid var(--rule); }
.findings li:last-child { padding-bottom: 0; }
.findings .cost { display: block; color: var(--warn); font-size: 1.15rem; }
.findings p { margin: .1rem 0 .3rem; }
.command { display: inline-block; padding: .15rem .5rem; border-radius: 4px; background: var(--well);
  user-select: all; }
.facts { display: flex; flex-wrap: wrap; gap: .3rem 2.2rem; margin: 0 0 .8rem; }
.facts dt { color: var(--faint); font-size: 12px; }
.facts dd { margin: 0; font-size: 1.15rem; font-weight: 600; }
.badge { color: var(--bad); font-weight: 600; }

figure { min-width: 0; margin: 0; }
figcaption { margin-bottom: .7rem; font-size: 13px; }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(22rem, 100%), 1fr));
  gap: 1rem 1.5rem; }
.plot { display: grid; grid-template: 1fr 6rem auto / 4.2rem minmax(0, 1fr); padding-right: 1.2rem; }
.plot.tall { grid-template-rows: auto 12rem auto; }
.plot figcaption { grid-column: 1 / 3; }
.plot .x-axis, .rows .x-axis { grid-column: 2; }
.box, .x-axis, .y-axis, .track { position: relative; }
.box svg, .track svg { position: absolute; width: 100%; height: 100%; overflow: visible; }
.tick, .axis-title { position: absolute; font-size: 11px; white-space: nowrap; }
.y-axis .tick { right: .45rem; transform: translateY(50%); }
.x-axis { height: 2.3rem; border-top: 1px solid var(--other); }
.x-axis .tick { top: .15rem; transform: translateX(-50%); }
.axis-title { right: 0; bottom: 0; left: 0; text-align: center; }
.grid, .line, .guide { fill: none; vector-effect: non-scaling-stroke; }
.grid { stroke: var(--rule); }
.line { stroke: var(--c); stroke-width: 1.75; stroke-linecap: round; stroke-linejoin: round; }
.dots { stroke-width: 6; }
.guide { stroke: var(--faint); stroke-dasharray: 4 4; }
.area { fill: var(--c); opacity: .75; }
.band { fill: var(--c); opacity: .3; }
.point { position: absolute; width: 10px; height: 10px; margin: -5px; border-radius: 50%;
  background: var(--c); box-shadow: 0 0 0 1.5px var(--card); }
.point span { position: absolute; bottom: 9px; left: 50%; transform: translateX(-50%); color: var(--c);
  font-size: 11px; white-space: nowrap; }
.legend { display: flex; flex-wrap: wrap; gap: .1rem 1.1rem; margin: .3rem 0; padding: 0;
  font-size: 12px; list-style: none; }
.legend i { display: inline-block; width: .7rem; height: .7rem; margin-right: .35rem; border-radius: 2px;
  background: var(--c); vertical-align: -1px; }
.legend .round { border-radius: 50%; }
.legend .dashed { width: 1.1rem; height: 0; border-top: 1px dashed; background: none; vertical-align: 4px; }
.rows { display: grid; grid-template-columns: fit-content(38%) minmax(0, 1fr); gap: 3px .8rem;
  align-items: center; padding-right: 1.2rem; font-size: 12px; }
.rows h4 { grid-column: 1 / 3; margin: .5rem 0 .1rem; font-size: 13px; }
.rows h4 span { color: var(--faint); font-weight: 400; }
.track { height: 1.3rem; background: var(--well); }
.marks { stroke: var(--c); stroke-width: 1000; }
.pale { opacity: .6; }
.marks:hover { filter: brightness(1.2); }
.outside { fill: var(--card); }
.track b { position: absolute; overflow: hidden; padding: 0 .3rem; color: #10141b; font-size: 11px;
  font-weight: 500; line-height: 1.3rem; text-overflow: ellipsis; white-space: nowrap; pointer-events: none; }
.picker { display: flex; flex-wrap: wrap; gap: .4rem; margin-bottom: .6rem; }
.picker button { padding: .2rem .7rem; border: 1px solid var(--rule); border-radius: 1rem; font-size: 13px; }
.picker [aria-pressed=true] { border-color: var(--c0); background: var(--well); color: var(--c0); }
#tip { position: fixed; width: max-content; max-width: min(28rem, 92vw); padding: .3rem .6rem;
  border-radius: 4px; background: var(--ink); color: var(--card); font-size: 12px; pointer-events: none; }

h2 + * ~ .table, figure ~ figure { margin-top: 1.3rem; }
.charts figure { margin-top: 0; }
.charts ~ .charts { margin-top: 1rem; }
.picker ~ .panel { margin-top: 0; }
.table header { display: flex; align-items: center; justify-content: space-between; gap: 1rem;
  margin-bottom: .2rem; }
.table input { flex: 0 1 13rem; width: 6rem; min-width: 6rem; padding: .15rem .5rem;
  border: 1px solid var(--rule); border-radius: 4px; background: var(--card); font-size: 13px; }
.table p, .more { font-size: 12.5px; }
.more { margin-top: .3rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-size: 13px;
  font-variant-numeric: tabular-nums; }
table:has(td.name) { width: 100%; }
th, td { padding: .22rem .5rem; border-bottom: 1px solid var(--rule); text-align: right;
  vertical-align: top; white-space: nowrap; }
th { font-weight: 500; }
th button:hover, th[aria-sort] { color: var(--c0); }
[aria-sort=descending] button::after { content: ' ↓'; }
[aria-sort=ascending] button::after { content: ' ↑'; }
tbody tr:hover { background: var(--well); }
.text, .name { text-align: left; }
td.name { min-width: 12rem; font: 12px/1.57 var(--mono); white-space: normal; }
summary { color: var(--ink); cursor: pointer; }
summary::marker, details { color: var(--faint); }
.histogram { display: block; width: 6rem; height: 1.1rem; fill: var(--c0); }

@media (max-width: 40rem) {
  body { padding: .8rem .5rem 2rem; }
  section, .verdict.bad { padding: .8rem .7rem; }
  .findings li { display: block; }
  .findings .cost { display: inline; margin-right: .5rem; }
  .facts { gap: .3rem 1.3rem; }
  .plot { grid-template-columns: 3.7rem minmax(0, 1fr); }
  .rows { grid-template-columns: minmax(0, 1fr); gap: 1px; }
  .rows .x-axis, .rows h4 { grid-column: 1; }
  .x-axis:has(.tick:nth-child(6)) .tick:nth-child(even) { display: none; }
}
`;
