// One page of a result beside the same page of its original.

import { get, request } from "./api.js";
import { $, h, keepingFocus, show, svg } from "./dom.js";
import { addressOf, count, facts, name, number, printable } from "./words.js";

// The only HTML that the page takes as HTML. The daemon renders it, and escapes all in the text.
const policy = window.trustedTypes?.createPolicy("rendered", { createHTML: (html) => html });

const [PICTURE_WIDTH, ZOOMED_WIDTH] = [1400, 2800];
const DRAWN = /\.(pdf|tiff?|jpe?g|png)$/i;
const SCROLLING_KEYS = ["PageDown", "PageUp", "ArrowDown", "ArrowUp", "End", "Home"];
const UNITS = [
  [/\.(odp|pp[st][mx]?)$/i, "Slide"],
  [/\.(ods|xls[mx]?)$/i, "Sheet"],
  [/./, "Page"],
];

/** The `document`, the `page`, and whether its `text` and `picture` are loaded or on their way. */
let shown = null;
/** Of the whole document. `pages` counts those of its attachments too. */
let [pages, notices] = [0, []];

/** The search hit that was opened, until the viewer closes. */
let hit = null;

export function markPassage(chosen) {
  hit = chosen;
}

let tellOfPage = () => {};

/** `listener` gets what the daemon says of each page that is shown, and its number. */
export const onPageShown = (listener) => (tellOfPage = listener);

/** It may be called again for the same page, and then loads only what is still missing. */
export function review(document, page) {
  const isSame = ["id", "finished_at", "redone_at"].every((field) => shown?.document[field] === document[field]);
  if (!isSame) begin(document);
  if (!isSame || shown.page !== page) turnTo(document, page);
  shown.text ??= load(shown, "text", loadText, $("page-notices"));
  shown.picture ??= load(shown, "picture", loadPicture, $("original-notice"));
}

export function endReview() {
  clear();
  shown = null;
  $("review").hidden = true;
}

function begin(document) {
  [pages, notices] = [document.pages, []];
  $("unit").textContent = UNITS.find(([pattern]) => pattern.test(document.doc))[1];
  $("warnings").hidden = true;
  $("warnings").open = false;
  $("review").hidden = false;
}

function turnTo(document, page) {
  if ($("viewer-text").contains(window.document.activeElement)) $("converted").focus();
  clear();
  shown = { document, page, stop: new AbortController() };
  $("page-number").value = page;
  $("warnings").open = false;
  showPlace();
}

function clear() {
  shown?.stop.abort();
  removePicture();
  for (const id of ["paper", "original-notice", "page-notices", "viewer-text", "page-facts"]) $(id).replaceChildren();
}

function removePicture() {
  const picture = $("paper").querySelector("img");
  if (picture) URL.revokeObjectURL(picture.src);
  picture?.remove();
}

function showPlace() {
  $("page-number").max = pages;
  $("page-count").textContent = `of ${number(pages)}`;
  // Not `disabled`, which would drop the keyboard's focus on the last page.
  $("previous").ariaDisabled = shown.page <= 1;
  $("next").ariaDisabled = shown.page >= pages;
}

async function load(mine, part, work, place) {
  try {
    await work(mine);
  } catch (error) {
    if (mine !== shown) return;
    show(place, h("p.banner.warn", error.message, error.isTemporary && " The page keeps trying."));
    if (part === "picture") $("panes").classList.add("text-only");
    if (error.isTemporary ?? true) mine[part] = null;
  }
}

async function loadText(mine) {
  const answer = await get(`page/reviews/${mine.document.id}/${mine.page}`);
  if (mine !== shown) return;
  const { attachment, page, label, ocr, html, is_cut: isCut } = answer;
  ({ pages, notices } = answer);
  showPlace();
  showWarnings();
  const place = attachment && [name(attachment), `, page ${page}`];
  const detail = facts(label && label !== `${page}` && `labelled ${printable(label)}`, ocr && "read by OCR");
  show($("page-facts"), place, place && detail && " · ", detail);
  const own = notices.filter((notice) => notice.page === mine.page);
  show(
    $("page-notices"),
    own.map(({ message }) => h("p.banner.warn", printable(message))),
    isCut && h("p.banner.warn", "Only the start of this long page is shown. The downloads have all of it."),
    answer.tables.length > 0 && h("p.line", answer.tables.map((table) => h("button", { "data-download": `tables/${table}` }, `↓ Table ${table} as CSV`))),
    !html && h("p.empty", "No text was read on this page."),
  );
  $("viewer-text").innerHTML = policy ? policy.createHTML(html) : html;
  for (const block of $("viewer-text").querySelectorAll("[data-block], table, pre > code")) block.tabIndex = 0;
  $("paper").append(boxes(answer));
  if (hit?.document === mine.document.id && !hit.attachment) markHit(answer);
  await mine.picture; // So that a mark on it can be scrolled to.
  if (mine === shown) tellOfPage(answer, mine.page);
}

function markHit({ page, boxes }) {
  const wanted = hit.boxes.filter((each) => each.page === page).map(({ box }) => `${box}`);
  for (const each of $("panes").querySelectorAll("[data-block]")) {
    each.classList.toggle("marked", wanted.includes(`${boxes[each.dataset.block]}`));
  }
  $("viewer-text").querySelector(".marked")?.scrollIntoView({ block: "nearest" });
}

async function loadPicture(mine) {
  const { document, page, stop } = mine;
  const excuse = !DRAWN.test(document.doc) ? "This kind of file has no picture" : page > document.pages && "Only the file's own pages have a picture";
  $("panes").classList.toggle("text-only", Boolean(excuse));
  if (excuse) return show($("original-notice"), h("p.quiet", `${excuse} here. To compare, download the original.`));
  const width = $("paper").matches(".zoomed") ? ZOOMED_WIDTH : PICTURE_WIDTH;
  const response = await request(`v1/documents/${document.id}/pages/${page}/image?width=${width}`, { signal: stop.signal });
  const picture = h("img", { src: URL.createObjectURL(await response.blob()), alt: `Page ${page} of the original` });
  await picture.decode(); // So that it has its size at once, and the pane keeps its place.
  if (mine !== shown) return URL.revokeObjectURL(picture.src);
  show($("original-notice"));
  removePicture();
  $("paper").prepend(picture);
  if (hit) $("paper").querySelector(".marked")?.scrollIntoView({ block: "nearest" });
}

/** Small boxes lie over large ones, so that each can be chosen. */
function boxes({ boxes, width, height }) {
  const placed = boxes.flatMap((box, block) =>
    box && width ? [{ x: box[0] - 2, y: box[1] - 2, width: box[2] - box[0] + 4, height: box[3] - box[1] + 4, rx: 2, "data-block": block }] : [],
  );
  placed.sort((a, b) => b.width * b.height - a.width * a.height);
  const frame = { viewBox: `0 0 ${width ?? 1} ${height ?? 1}`, preserveAspectRatio: "none", "aria-hidden": true };
  return svg("svg", frame, placed.map((box) => svg("rect", box)));
}

/** The list is built only while it is open, as each of a thousand pages may have a warning. */
function showWarnings() {
  const item = ({ page, message }) =>
    h("li", page && [h("a", { href: addressOf(shown.document.id, page) }, `Page ${page}`), ": "], printable(message));
  $("warnings").hidden = !notices.length;
  show($("warnings").firstChild, count(notices.length, "warning"));
  keepingFocus(() => show($("warnings").lastChild, $("warnings").open && shown ? notices.map(item) : []));
}

/** Turning pages takes no step in the browser's history, so that Back still closes the document. */
export function goTo(page) {
  if (!shown) return;
  const within = Math.min(Math.max(1, Math.round(page) || shown.page), pages);
  $("page-number").value = within;
  if (within === shown.page) return;
  history.replaceState(null, "", addressOf(shown.document.id, within));
  review(shown.document, within);
}

function mark(chosen) {
  if (!chosen) return;
  for (const each of $("panes").querySelectorAll(".marked")) each.classList.remove("marked");
  for (const each of $("panes").querySelectorAll(`[data-block="${chosen.dataset.block}"]`)) {
    each.classList.add("marked");
    if (each !== chosen) each.scrollIntoView({ block: "nearest" });
  }
}

$("previous").onclick = () => goTo(shown.page - 1);
$("next").onclick = () => goTo(shown.page + 1);
$("page-number").onchange = () => goTo($("page-number").valueAsNumber);
$("go-to").onsubmit = (event) => {
  event.preventDefault();
  goTo($("page-number").valueAsNumber);
  $("converted").focus();
};
$("zoom").onclick = () => {
  const isZoomed = $("paper").classList.toggle("zoomed");
  $("zoom").ariaPressed = isZoomed;
  $("paper").querySelector(".marked")?.scrollIntoView({ block: "center" });
  if (isZoomed) shown.picture = null; // For a sharper one.
  review(shown.document, shown.page);
};
$("warnings").ontoggle = showWarnings;
$("warnings").onclick = ({ target }) => {
  if (!target.closest("a")) return;
  $("converted").focus();
  $("warnings").open = false;
};
$("panes").addEventListener("focusin", ({ target }) => mark(target.closest("[data-block]")));
$("panes").onclick = ({ target }) => {
  const { cites } = target.dataset;
  const note = cites && [...$("viewer-text").querySelectorAll("[data-note]")].find((each) => each.dataset.note === cites);
  if (note) note.closest("[data-block]")?.focus();
  else mark(target.closest("[data-block]"));
};

/** Escape closes the innermost thing that is open, so the list of warnings goes before the viewer. */
function closeWarnings(event) {
  event.preventDefault();
  $("warnings").open = false;
  $("warnings").firstChild.focus();
}

/** A pane that has the focus scrolls by itself. From the viewer's other controls, both panes do. */
function scrollPanes(key) {
  for (const pane of $("panes").children) {
    const { clientHeight: screen, scrollHeight: all } = pane;
    pane.scrollBy(0, { PageDown: 0.9 * screen, PageUp: -0.9 * screen, ArrowDown: 40, ArrowUp: -40, End: all, Home: -all }[key]);
  }
}

document.addEventListener("keydown", (event) => {
  const { target, key } = event;
  if (shown && key === "Escape" && $("warnings").open) return closeWarnings(event);
  if (!shown || target.matches("input") || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  const scrollsSideways = target.matches("table, code, #original") && target.scrollWidth > target.clientWidth;
  if (step && !scrollsSideways) goTo(shown.page + step);
  else if (SCROLLING_KEYS.includes(key) && !target.closest("#panes, #warnings ul, #toasts")) scrollPanes(key);
  else if (key === "g") $("page-number").select();
  else return;
  event.preventDefault();
});
