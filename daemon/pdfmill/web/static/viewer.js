// One document, in a dialog: its pages to review, or why it has none.
// The address says which document and page are open, so that each can be linked to.

import { get, request } from "./api.js";
import { $, h, keepingFocus, onClick, show } from "./dom.js";
import { offerVerdicts } from "./doubts.js";
import { cureOf, failureActions } from "./failures.js";
import { endReview, markPassage, review } from "./review.js";
import { setTitle } from "./title.js";
import { showToastsIn, toast } from "./toasts.js";
import { addressOf, bytes, count, duration, facts, fileName, moment, name, number, printable } from "./words.js";

/** What is open: its `id`, and the `document` once that is known. */
let open = null;

function addressed() {
  const [, id, page] = location.hash.match(/^#([0-9a-f]+)(?:\/(\d{1,9}))?$/) ?? [];
  return { id, page: Math.max(1, page ?? 1) };
}

/** Each poll calls it, so whatever could not be loaded is tried again. */
export async function refreshViewer() {
  const { id } = addressed();
  if (!id) return hideViewer();
  if (open?.id !== id) begin(id);
  const mine = open;
  if (mine.document) describe(mine.document);
  try {
    const document = await get(`v1/documents/${id}`);
    if (document.batch) mine.parts = (await get(`v1/documents/${id}/parts`)).parts;
    if (mine === open) describe((mine.document = document));
  } catch (error) {
    if (mine !== open || (error.isTemporary && mine.document)) return;
    showNoDocument();
    show($("viewer-notices"), h("p.banner.warn", error.message, error.isTemporary && " The page keeps trying."));
  }
}

export function hideViewer() {
  if (!open) return;
  const { id } = open;
  open = null;
  offerVerdicts(null);
  endReview();
  markPassage(null);
  setTitle({ document: "" });
  $("viewer").close();
  showToastsIn(document.body);
  // The browser gives the focus back to the link that opened it, unless that has gone.
  if (document.activeElement.closest("main")) return;
  (document.querySelector(`main a[href="${addressOf(id)}"]`) ?? $("history-title")).focus({ preventScroll: true });
}

function begin(id) {
  open = { id };
  showNoDocument();
  show($("viewer-notices"));
  if (!$("viewer").open) $("viewer").showModal();
  showToastsIn($("viewer"));
}

/** Before it is known, and once it is gone: nothing of an erased document stays on the screen. */
function showNoDocument() {
  open.document = null;
  offerVerdicts(null);
  keepingFocus(() => {
    endReview();
    $("downloads").hidden = true;
  });
  show($("viewer-title"), "Document");
  show($("viewer-facts"));
  setTitle({ document: "Document" });
}

function describe(document) {
  const { doc, state, pages, size, secs, cached, output, batch, error, redone_at: redoneAt } = document;
  const time = cached ? "from the cache" : secs >= 0.1 && `converted in ${duration(secs)}`;
  show($("viewer-title"), name(doc));
  show($("viewer-facts"), facts(pages && count(pages, "page"), bytes(size), time, output && printable(output)), redoneAt && !error && [" · redone ", moment(redoneAt)]);
  setTitle({ document: printable(fileName(doc)) });
  keepingFocus(() => show($("viewer-notices"), output ? [redoNotice(document), batch && partsOf(document, open.parts ?? [])] : NOTICES[state](document)));
  $("downloads").hidden = state === "withdrawn";
  const offered = { source: true, searchable: document.searchable, md: output && !batch, json: output };
  for (const button of $("downloads").children) button.hidden = !offered[button.dataset.download];
  offerVerdicts(document);
  if (output && !batch) review(document, addressed().page);
  else endReview();
}

const partsOf = ({ doubts }, parts) =>
  h(
    "div.empty",
    h("p", "This batch was split at its separator sheets. Each part is a document of its own."),
    parts.map(({ id, doc }) => h("p", h("a", { href: addressOf(id) }, name(doc)))),
    doubts.length > 0 && h("p.banner.warn", `Its JSON has warnings: ${doubts.join(", ").replaceAll("_", " ")}.`),
  );

const failure = (document, ...more) =>
  h(
    "div.banner.bad",
    h("p.failure", h("strong", printable(document.error.reason)), " ", cureOf(document.error), ...more),
    failureActions(document, document.error.code),
  );

function redoNotice(document) {
  if (document.error) return failure(document, " That was in a redo, and this is the earlier result.");
  if (document.state === "done") return null;
  const stage = document.state === "queued" ? "A redo is waiting for its turn." : "It is being converted again.";
  return h("p.banner.busy", stage, " This is the earlier result.");
}

const NOTICES = {
  queued: () => h("p.empty", "It is waiting for its turn."),
  converting: ({ pages, pages_done: done }) =>
    h(
      "div.empty",
      h("p", pages ? `Converting: ${number(done)} of ${count(pages, "page")}` : "Opening the file"),
      h("progress", { max: pages ?? 1, value: done, "aria-label": "Pages" }),
    ),
  withdrawn: () => h("p.empty", "The file changed or left the input folder before it was converted."),
  failed: failure,
  dismissed: (document) => failure(document, " This failure is dismissed, and its file is kept."),
};

async function download(part) {
  const { id, doc, output } = open.document;
  const response = await request(`v1/documents/${id}/${["md", "json"].includes(part) ? "result" : part}`);
  const suffix = part.replace(/tables\/(\d+)/, "table-$1.csv").replace("searchable", "pdf");
  const content = part === "md" ? new Blob([(await response.json()).markdown], { type: "text/markdown" }) : await response.blob();
  const href = URL.createObjectURL(content);
  h("a", { href, download: fileName(part === "source" ? doc : output.replace(/json$/, suffix)) }).click();
  URL.revokeObjectURL(href);
}

/** Closing is a step in the browser's history, as opening is, so each press of Back undoes one. */
function close() {
  history.pushState(null, "", location.pathname + location.search);
  hideViewer();
}

onClick("download", (part) =>
  download(part).catch((error) => {
    toast(h("p", error.message)).keep("bad");
    refreshViewer(); // It may have been erased since the last poll.
  }),
);
addEventListener("hashchange", refreshViewer);
$("close").onclick = close;
// A drag that crosses the dialog's edge, as in selecting text, ends in a click on the dialog too.
let wasOutside = false;
$("viewer").addEventListener("pointerdown", ({ target }) => (wasOutside = target === $("viewer")));
$("viewer").addEventListener("pointerup", ({ target }) => (wasOutside &&= target === $("viewer")));
$("viewer").addEventListener("click", ({ target }) => wasOutside && target === $("viewer") && close());
$("viewer").onclose = () => open && !$("viewer").open && close(); // By the Escape key.
