// What needs a look: the list by folder and kind, and the way from each doubt to the next.

import { get, post } from "./api.js";
import { $, h, keepingFocus, onClick, show, svg } from "./dom.js";
import { goTo, onPageShown } from "./review.js";
import { toast } from "./toasts.js";
import { addressOf, number, printable } from "./words.js";

const [FOLDERS, MOST_IN_A_ROUND] = [12, 1000];

/** The ids of the results that are being gone through. */
let round = [];
/** The open `document`, what the daemon says of its `page`, and the doubt that it is `at`. */
let open = null;

export async function refreshDoubts(total) {
  const folders = total ? await get("page/doubts") : [];
  const rest = folders.length - FOLDERS;
  keepingFocus(() => {
    show(
      $("doubts"),
      h("header", h("h2", "Needs a look ", h("span.tag.warn", number(total))), h("button", { "data-round": "{}" }, "Review all")),
      h("ul.rows", folders.slice(0, FOLDERS).map(row), rest > 0 && h("li", h("button.plain", { "data-filter": "doubtful" }, `and ${number(rest)} more folders`))),
    );
    $("doubts").hidden = !folders.length;
  });
}

function row({ folder, kinds }) {
  const place = printable(folder) || "Top folder";
  const kind = ([doubt, results]) => {
    const label = `${doubt.replaceAll("_", " ")} ${number(results)}`;
    const filter = JSON.stringify({ folder: folder || "/", doubt });
    return h("button", { "data-key": doubt, "data-round": filter, "aria-label": `${label} in ${place}` }, label);
  };
  return h("li", { "data-key": folder }, h("bdi.name", place), Object.entries(kinds).map(kind));
}

async function beginRound(filter) {
  const { documents } = await get("v1/documents", { doubtful: true, ...filter, limit: MOST_IN_A_ROUND });
  round = documents.map((each) => each.id);
}

/** The viewer calls it with the document that it shows, at each poll, and with null once it has none. */
export function offerVerdicts(document) {
  const isSame = ["id", "finished_at", "redone_at"].every((field) => open?.document[field] === document?.[field]);
  open = document && { ...(isSame && open), document };
  keepingFocus(showBar);
}

function showBar() {
  const { document, page, at } = open ?? {};
  $("doubt-bar").hidden = !document?.doubts.length || !page?.notices.length;
  if ($("doubt-bar").hidden) return;
  const notice = page.notices[at];
  show($("doubt"), h("strong", `Doubt ${at + 1} of ${number(page.notices.length)}`, notice.page && `, page ${notice.page}`, ":"), " ", printable(notice.message));
  $("previous-doubt").ariaDisabled = at === 0;
  $("verdicts").hidden = document.state !== "done";
  $("accept").hidden = Boolean(document.error); // The failure of its redo is dismissed first.
  $("redo-hard").hidden = !page.hard_engine;
  $("redo-hard").textContent = `Redo with ${page.hard_engine}`;
}

onPageShown((page, shownNumber) => {
  if (!open?.document.doubts.length || !page.notices.length) return;
  const isFirst = !open.page;
  Object.assign(open, { page, number: shownNumber, at: open.at ?? 0 });
  if (isFirst && round.includes(open.document.id)) return turnTo(0);
  const here = page.notices.findIndex((notice) => notice.page === shownNumber);
  if (here >= 0 && page.notices[open.at].page !== shownNumber) open.at = here;
  markDoubt();
});

function turnTo(at) {
  open.at = at;
  const { page } = open.page.notices[at];
  if (!page || page === open.number) return markDoubt();
  open.number = null;
  showBar();
  goTo(page);
}

/** A doubt that names no place is about its whole page. */
function markDoubt() {
  showBar();
  $("paper").querySelector(".doubts")?.remove();
  const { notices, width, height } = open.page;
  const { boxes } = notices[open.at];
  if (!boxes || !width) return;
  const places = boxes.length ? boxes : [[6, 6, width - 6, height - 6]];
  const marks = places.map(([left, top, right, bottom]) => svg("rect", { x: left - 3, y: top - 3, width: right - left + 6, height: bottom - top + 6, rx: 3 }));
  $("paper").append(svg("svg.doubts", { viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none", "aria-hidden": true }, marks));
  if (boxes.length) marks[0].scrollIntoView({ block: "center", inline: "nearest" });
}

async function openNextResult(id) {
  if (!round.includes(id)) await beginRound({});
  if (open?.document.id !== id) return;
  const next = round[round.indexOf(id) + 1];
  if (next) location.replace(addressOf(next));
  else $("close").click();
}

export function watchDoubts(refresh) {
  const attempt = (work) => work.catch((error) => toast(h("p", error.message)).keep("bad")).then(refresh);
  onClick("round", (filter) => attempt(beginRound(JSON.parse(filter)).then(() => round.length && (location.hash = addressOf(round[0])))));
  onClick("redo", (using) => attempt(post(`v1/documents/${open.document.id}/redo`, { using })));
  $("accept").onclick = () => {
    const { id } = open.document;
    attempt(post(`v1/documents/${id}/dismiss`).then(() => openNextResult(id)));
  };
  $("previous-doubt").onclick = () => open.at > 0 && turnTo(open.at - 1);
  $("next-doubt").onclick = () => (open.at + 1 < open.page.notices.length ? turnTo(open.at + 1) : attempt(openNextResult(open.document.id)));
  document.addEventListener("keydown", (event) => {
    const button = $({ n: "next-doubt", p: "previous-doubt", a: "accept" }[event.key]);
    const isPlain = !(event.repeat || event.altKey || event.ctrlKey || event.metaKey || event.target.matches("input"));
    if (isPlain && button?.checkVisibility()) button.click();
  });
}
