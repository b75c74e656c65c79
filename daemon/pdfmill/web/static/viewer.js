// One document, in a dialog: its rendered Markdown and warnings, or why it has none.

import { get, request } from "./api.js";
import { $, h, onClick, show, toast } from "./dom.js";
import { retryButton } from "./status.js";
import { bytes, count, duration, facts, name, number, printable } from "./words.js";

// The only HTML that the page takes as HTML. The daemon renders it, and escapes all in the text.
const policy = window.trustedTypes?.createPolicy("rendered", { createHTML: (html) => html });

/** What is open: its `id`, the `document` once known, and the page to read `next`. */
let open = null;

/** The address says which document is open, so that it can be linked to and Back closes it. */
export async function refreshViewer() {
  const id = location.hash.match(/^#([0-9a-f]+)$/)?.[1];
  if (!id) return $("viewer").close();
  if (open?.id !== id) begin(id);
  if (!$("viewer").open) $("viewer").showModal();
  const mine = open;
  if (mine.document?.state === "done") return;
  await explaining(mine, async () => {
    const document = await get(`v1/documents/${id}`);
    if (mine !== open || mine.document?.state === "done") return;
    describe((mine.document = document));
    if (document.state === "done") await readOn();
  });
}

function begin(id) {
  open = { id, document: null, next: 1 };
  for (const part of ["facts", "notices", "text"]) $(`viewer-${part}`).replaceChildren();
  show($("viewer-title"), "Document");
  $("more").hidden = $("downloads").hidden = true;
}

async function explaining(mine, work) {
  try {
    await work();
  } catch (error) {
    if (mine === open) show($("viewer-notices"), h("p.banner.warn", error.message));
  }
}

function describe(document) {
  const { doc, state, pages, pages_done: done, size, secs, cached, output, error } = document;
  const time = cached ? "from the cache" : secs >= 0.1 && `converted in ${duration(secs)}`;
  show($("viewer-title"), name(doc));
  show($("viewer-facts"), facts(pages && count(pages, "page"), bytes(size), time, output && printable(output)));
  const notices = {
    queued: () => h("p.empty", "It is waiting for its turn."),
    converting: () =>
      h("div.empty", h("p", pages ? `Converting: ${number(done)} of ${count(pages, "page")}` : "Opening the file"), h("progress", { max: pages ?? 1, value: done, "aria-label": "Pages" })),
    withdrawn: () => h("p.empty", "The file changed or left the input folder before it was converted."),
    failed: () => h("div.banner.bad.line", h("p", h("strong", printable(error.reason)), " ", error.cure), retryButton(document)),
  };
  show($("viewer-notices"), notices[state]?.());
}

async function readOn() {
  const [mine, from] = [open, open.next];
  if (!from) return;
  mine.next = null;
  const { parts, next, notices } = await get(`page/previews/${mine.id}`, { from }).catch((error) => {
    mine.next = from;
    throw error;
  });
  if (mine !== open) return;
  mine.next = next;
  show($("viewer-notices"), notices.length > 0 && warnings(notices));
  $("viewer-text").append(...parts.map(part));
  $("downloads").hidden = false;
  $("more").hidden = !next;
}

function warnings(notices) {
  const notice = ({ page, message }) => h("li", page && h("strong", `Page ${page}: `), printable(message));
  return h("details.banner.warn", { open: notices.length <= 5 }, h("summary", count(notices.length, "warning")), h("ul", notices.map(notice)));
}

function part({ first_page: first, last_page: last, ocr, html }) {
  const text = h("div", { dir: "auto" });
  text.innerHTML = policy ? policy.createHTML(html) : html;
  const label = facts(first === last ? `Page ${first}` : `Pages ${first}–${last}`, ocr && "OCR", !html && "no text");
  return h("section", h("p.folio", label), text);
}

async function download(format) {
  const { id, output } = open.document;
  const response = await request(`v1/documents/${id}/result`);
  const content = format === "md" ? new Blob([(await response.json()).markdown], { type: "text/markdown" }) : await response.blob();
  const href = URL.createObjectURL(content);
  h("a", { href, download: output.replace(/^.*\//s, "").replace(/json$/, format) }).click();
  URL.revokeObjectURL(href);
}

const readMore = () => open && explaining(open, readOn);
$("more").onclick = readMore;
new IntersectionObserver(([entry]) => entry.isIntersecting && readMore()).observe($("more"));
onClick("download", (format) => download(format).catch((error) => toast(error.message).keep()));
addEventListener("hashchange", refreshViewer);
$("close").onclick = () => $("viewer").close();
$("viewer").onclick = (event) => event.target === $("viewer") && $("viewer").close();
$("viewer").onclose = () => {
  if ($("viewer").open) return; // Another was opened before this event came.
  if (location.hash === `#${open?.id}`) history.replaceState(null, "", location.pathname);
  open = null;
};
