export const STYLE = `
:root { color-scheme: light dark; --ink: #1c2330; --faint: #5d6878; --rule: #dde2e9;
  --paper: #fff; --panel: #f4f6f9; --mark: #2f6fce; --good: #17703a; --bad: #b3261e; }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e4e8ee; --faint: #9aa5b4; --rule: #333b47; --paper: #14181f; --panel: #1d232d;
    --mark: #6ea3f0; --good: #62c987; --bad: #f2867e; }
}
body { max-width: 76rem; margin: 0 auto; padding: 1.25rem 1.5rem 3rem; color: var(--ink);
  background: var(--paper); font: 14px/1.45 system-ui, sans-serif; }
h1 { margin: 0 0 .75rem; font-size: 1.3rem; overflow-wrap: anywhere; }
h2 { margin: 1.6rem 0 .4rem; font-size: 1rem; }
p, ul { margin: .15rem 0; overflow-wrap: anywhere; }
.verdict { margin-bottom: .6rem; padding: .5rem .8rem; background: var(--panel);
  border-left: 4px solid var(--good); }
.verdict > strong { color: var(--good); }
.verdict.bad { border-color: var(--bad); }
.verdict.bad > strong { color: var(--bad); }
.faint, th, .axis, figcaption span + span { color: var(--faint); }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .2rem .55rem; border-bottom: 1px solid var(--rule); text-align: right;
  white-space: nowrap; }
th { font-weight: 500; }
tbody tr:hover { background: var(--panel); }
.text, .name { text-align: left; }
td.name div { max-width: 25rem; overflow: hidden; text-overflow: ellipsis;
  font: 12.5px/1.6 ui-monospace, monospace; }
table.wide { width: 100%; }
.wide td.name { width: 100%; min-width: 12rem; max-width: 0; }
.wide td.name div { max-width: none; }
td.name div:focus { white-space: normal; overflow-wrap: anywhere; outline: none; }
.histogram { display: block; width: 8rem; height: 1.25rem; fill: var(--mark); }
.charts { display: grid; grid-template-columns: repeat(auto-fit, minmax(20rem, 1fr));
  gap: .8rem 1.5rem; }
figure { margin: 0; min-width: 0; }
figcaption, .axis { display: flex; justify-content: space-between; gap: 1rem; font-size: 12px;
  white-space: nowrap; }
figcaption span:first-child { overflow: hidden; text-overflow: ellipsis; }
figure svg { display: block; width: 100%; height: 4rem; overflow: visible;
  background: var(--panel); }
.area { fill: var(--mark); opacity: .8; }
.line { fill: none; stroke: var(--mark); stroke-width: 2; stroke-linecap: round;
  stroke-linejoin: round; vector-effect: non-scaling-stroke; }
`;
