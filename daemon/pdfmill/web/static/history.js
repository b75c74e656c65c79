// The list of documents, with its search and its pages.

import { get } from "./api.js";
import { $, h, keepingFocus, onClick, show } from "./dom.js";
import { bytes, count, duration, fileName, link, moment, number, printable } from "./words.js";

const ROWS = 15;
const TONES = { queued: "plain", converting: "busy", done: "good", failed: "bad", dismissed: "plain", withdrawn: "plain" };
const FILTERS = { warnings: { warnings: true }, queued: { state: "queued", order: "queue" } };

/** The `before` of each page up to the one that is shown, so that arrivals shift none of them. */
let trail = [];
let next = null;
let asked = 0;

const isUnfiltered = () => $("filter").selectedIndex === 0;

export async function refreshHistory() {
  const [q, chosen, ticket] = [$("search").value.trim(), $("filter").value, ++asked];
  const filter = FILTERS[chosen] ?? { state: chosen };
  const found = await get("v1/documents", { q, ...filter, limit: ROWS, before: trail.at(-1) });
  if (ticket !== asked) return;
  const { documents, total } = found;
  next = found.next;
  const nothing = h("p.empty", q || !isUnfiltered() ? "No document matches." : "Nothing has finished yet.");
  keepingFocus(() => show($("documents"), documents.length ? table(documents) : nothing));
  [$("newer").textContent, $("older").textContent] = filter.order ? ["Sooner", "Later"] : ["Newer", "Older"];
  const first = trail.length * ROWS;
  show($("range"), `${number(first + 1)}–${number(first + documents.length)} of ${number(total)}`);
  $("pager").hidden = !next && !trail.length;
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  $("newer").ariaDisabled = !trail.length;
  $("older").ariaDisabled = !next;
}

export function watchHistory(refresh) {
  const go = (newTrail) => {
    [trail, next] = [newTrail, null];
    refresh();
  };
  let typing;
  $("search").oninput = () => {
    if (isUnfiltered()) $("filter").value = ""; // What is sought may be still in the queue.
    clearTimeout(typing);
    typing = setTimeout(() => go([]), 200);
  };
  $("filter").onchange = () => go([]);
  $("newer").onclick = () => trail.length && go(trail.slice(0, -1));
  $("older").onclick = () => next && go([...trail, next]);
  onClick("filter", (state) => {
    [$("search").value, $("filter").value] = ["", state];
    $("filter").focus();
    $("history").scrollIntoView();
    go([]);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, dialog *")) return;
    event.preventDefault();
    $("search").focus();
  });
}

function table(documents) {
  const columns = { name: "Name", state: "State", pages: "Pages", size: "Size", took: "Took", when: "Arrived" };
  const heads = Object.entries(columns).map(([column, label]) => h(`th.of-${column}`, { scope: "col" }, label));
  return h("table", h("thead", h("tr", heads)), h("tbody", documents.map((each) => row(each, documents))));
}

function row(document, among) {
  const { id, doc, output, state, pages, size, secs, cached, partial, warnings } = document;
  const isDone = state === "done";
  const note = partial ? "partial" : warnings > 0 && count(warnings, "warning");
  const isRenamed = output && fileName(output) !== `${fileName(doc).replace(/\.pdf$/i, "")}.json`;
  return h(
    "tr",
    { "data-key": id },
    h(
      "td.of-name",
      h("div.line", link(document, among), isDone && note && h("span.tag.warn", note)),
      h("p.quiet", h("span.narrow", moment(document.received_at), " "), isRenamed && h("bdi", `→ ${printable(fileName(output))}`)),
    ),
    h("td.of-state", h(`span.dot.${TONES[state]}`, state)),
    h("td.of-pages", pages && number(pages)),
    h("td.of-size", bytes(size)),
    h("td.of-took", isDone && (cached ? "cached" : secs < 0.1 ? "< 0.1 s" : duration(secs))),
    h("td.of-when", moment(document.received_at)),
  );
}
