export const STYLE = `
:root { color-scheme: light; --page: #ffffff; --panel: #f4f6f9; --line: #d5dae2; --edge: #aab3c0;
  --text: #1b2230; --quiet: #566173; --accent: #2563eb; --danger: #b91c1c; --mark: #fde047; }
:root[data-theme=dark] { color-scheme: dark; --page: #15181e; --panel: #1f242d; --line: #39414f; --edge: #566173;
  --text: #e8ebf1; --quiet: #a3adbd; --accent: #7fb0ff; --danger: #fca5a5; --mark: #8a6d0b; }
* { box-sizing: border-box; }
body { margin: 0; padding: 12px; height: 600px; display: flex; flex-direction: column; gap: 8px;
  background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
.standalone body { height: 100vh; }
h2, p, ul { margin: 0; padding: 0; list-style: none; overflow-wrap: anywhere; }
h2 { font-size: 17px; outline: none; }
header, .row { display: flex; gap: 8px; align-items: center; }
.row > :first-child, input { flex: 1; min-width: 0; }
input, button, textarea { font: inherit; color: var(--text); background: var(--page); padding: 6px 10px;
  border: 1px solid var(--line); border-radius: 6px; }
button { cursor: pointer; }
button:hover { border-color: var(--accent); }
button:disabled { opacity: 0.5; cursor: progress; }
mark { background: var(--mark); color: var(--text); }
textarea:focus-visible, input:focus-visible, button:focus-visible { outline: 2px solid var(--accent); outline-offset: -1px; }
.small { padding: 1px 8px; font-size: 12px; white-space: nowrap; }
.link { padding: 0; border: 0; background: none; color: var(--accent); text-align: start; }
.quiet { color: var(--quiet); }
.danger, .problem { color: var(--danger); }
.problem:empty, .news:empty, aside:empty, .outcome:empty { display: none; }
.swatch { display: inline-block; flex: none; width: 10px; height: 10px; margin-inline-end: 6px; border-radius: 50%; }
main { position: relative; flex: 1; min-height: 0; display: flex; border: 1px solid var(--line); border-radius: 8px; overflow: hidden; }
.graph, .list, .empty { display: none; flex: 1; min-width: 0; min-height: 0; overflow: hidden; }
[data-view=graph]:not(.is-empty) .graph { display: block; }
[data-view=list]:not(.is-empty) .list { display: block; overflow-y: auto; }
.is-empty .empty { display: grid; place-content: center; gap: 6px; padding: 24px; text-align: center; }
.list button { display: flex; align-items: center; gap: 6px; width: 100%; border-width: 0 0 1px; border-radius: 0;
  text-align: start; }
.list .name { flex: 1; min-width: 0; overflow-wrap: anywhere; }
.list button > .quiet { max-width: 45%; text-align: end; overflow-wrap: anywhere; }
.list .match { display: block; font-size: 12px; overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }
.zoom { display: none; position: absolute; top: 6px; left: 6px; gap: 4px; }
.zoom button { padding: 1px 9px; }
[data-view=graph]:not(.is-empty) .zoom { display: flex; }
footer { min-height: 26px; }
.outcome { flex: 0 1 auto; max-width: 70%; }
.outcome > :first-child { flex: 0 1 auto; }
.problem, .news { flex: none; max-height: 84px; overflow-y: auto; }
.controls { flex-wrap: wrap; justify-content: end; gap: 4px; }
.row.controls > textarea { flex: 1 0 100%; font-size: 14px; resize: none; }
.relations li { padding: 2px 0; }
aside { flex: none; width: 300px; padding: 12px; overflow-y: auto; display: flex; flex-direction: column; gap: 10px;
  background: var(--panel); }
.facts li { padding: 8px 0; border-top: 1px solid var(--line); }
.facts p { white-space: pre-wrap; }
.facts .row { font-size: 12px; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; max-height: 44px; overflow: hidden; font-size: 12px; }
@media (max-width: 560px) { main { flex-direction: column; } aside { width: auto; height: 55%; } }
`;
