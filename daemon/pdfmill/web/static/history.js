// The list of documents, with its search and its pages.

import { get } from "./api.js";
import { $, h, keepingFocus, onClick, show } from "./dom.js";
import { readPlace, writePlace } from "./place.js";
import { setTitle } from "./title.js";
import { bytes, count, duration, facts, fileName, link, moment, number, printable } from "./words.js";

const ROWS = 15;
const TONES = { queued: "plain", converting: "busy", done: "good", failed: "bad", dismissed: "plain", withdrawn: "plain" };
const FILTERS = {
  finished: { state: "done,failed" },
  all: {},
  warnings: { warnings: true },
  doubtful: { doubtful: true },
  failed: { failures: true },
  queued: { state: "queued", order: "queue" },
};

/** The `before` of each page up to the one that is shown, so that arrivals shift none of them. */
let trail = [];
let next = null;
let asked = 0;
/** Whether the address named a place in the list, which has yet to be scrolled to. */
let isReturning = Boolean(location.search);

const isUnfiltered = () => $("filter").selectedIndex === 0;

export async function refreshHistory() {
  const [q, chosen, ticket] = [$("search").value.trim(), $("filter").value, ++asked];
  const filter = FILTERS[chosen] ?? { state: chosen };
  const found = await get("v1/documents", { q, ...filter, limit: ROWS, before: trail.at(-1) });
  if (ticket !== asked) return;
  const { documents, total } = found;
  next = found.next;
  setTitle({ list: facts(q && `“${printable(q)}”`, !isUnfiltered() && $("filter").selectedOptions[0].text, trail.length && `from ${number(trail.length * ROWS + 1)}`) });
  const nothing = h("p.empty", q || !isUnfiltered() ? "No document matches." : "Nothing has finished yet.");
  keepingFocus(() => show($("documents"), documents.length ? table(documents) : nothing));
  [$("newer").textContent, $("older").textContent] = filter.order ? ["Sooner", "Later"] : ["Newer", "Older"];
  const first = trail.length * ROWS;
  show($("range"), `${number(first + 1)}–${number(first + documents.length)} of ${number(total)}`);
  $("pager").hidden = !next && !trail.length;
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  $("newer").ariaDisabled = !trail.length;
  $("older").ariaDisabled = !next;
  if (isReturning) $("history").scrollIntoView();
  isReturning = false;
}

function returnToPlace() {
  const place = readPlace();
  $("search").value = place.q;
  $("filter").value = place.show;
  if (!$("filter").value) $("filter").selectedIndex = 0;
  trail = place.trail;
}

export function watchHistory(refresh) {
  let typing;
  const go = (newTrail) => {
    clearTimeout(typing); // A search that is still to start would go back to the first page.
    [trail, next] = [newTrail, null];
    writePlace({ q: $("search").value.trim(), show: !isUnfiltered() && $("filter").value, trail });
    refresh();
  };
  returnToPlace();
  addEventListener("popstate", () => {
    returnToPlace();
    refresh();
  });
  $("search").oninput = () => {
    if (isUnfiltered()) $("filter").value = "all"; // What is sought may be still in the queue.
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

function redoTag({ state, output, error, redone_at: when }) {
  if (!output) return null;
  if (state !== "done") return h("span.tag.busy", "redo");
  if (error) return h("span.tag.bad", { title: printable(error.reason) }, "redo failed");
  return when && h("span.tag.plain", "redone ", moment(when));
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
      h("div.line", link(document, among), output && note && h("span.tag.warn", note), redoTag(document)),
      h("p.quiet", h("span.narrow", moment(document.received_at), " "), isRenamed && h("bdi", `→ ${printable(fileName(output))}`)),
    ),
    h("td.of-state", h(`span.dot.${TONES[state]}`, state)),
    h("td.of-pages", pages && number(pages)),
    h("td.of-size", bytes(size)),
    h("td.of-took", isDone && (cached ? "cached" : secs < 0.1 ? "< 0.1 s" : duration(secs))),
    h("td.of-when", moment(document.received_at)),
  );
}
