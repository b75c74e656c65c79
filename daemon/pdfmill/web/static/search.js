// The box that searches the documents' text.

import { get } from "./api.js";
import { $, h, onClick, show } from "./dom.js";
import { markPassage } from "./review.js";
import { addressOf, name, printable } from "./words.js";

let [hits, turn] = [[], 0];

async function ask() {
  const mine = ++turn;
  const q = $("question").value.trim();
  try {
    const found = q ? (await get("v1/search", { q })).hits : [];
    if (mine !== turn) return;
    hits = found;
    show($("hits"), hits.length ? h("ol", hits.map(item)) : q && h("p.quiet", "No passage matches."));
  } catch (error) {
    if (mine === turn) show($("hits"), h("p.bad-text", error.message));
  }
}

/** The viewer numbers an attachment's pages on from the file's own, so such a hit opens at the start. */
function item({ document, source_file: file, attachment, first_page: page, context, text }, at) {
  const place = [name(attachment ? `${file}/${attachment}` : file), `, page ${page}`];
  return h(
    "li",
    document ? h("a", { href: addressOf(document, attachment ? 1 : page), "data-hit": at }, place) : h("span", place),
    h("p.quiet", printable(context)),
    h("p.passage", { dir: "auto", tabindex: 0 }, text),
  );
}

export function watchSearch() {
  $("ask").onsubmit = (event) => {
    event.preventDefault();
    ask();
  };
  $("question").oninput = () => $("question").value || ask();
  onClick("hit", (at) => markPassage(hits[at]));
}
