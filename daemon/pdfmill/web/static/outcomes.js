// Following what a person has uploaded or retried, to tell them how it ended.

import { get } from "./api.js";
import { h } from "./dom.js";
import { toast } from "./toasts.js";
import { count, fileName, link, number, printable } from "./words.js";

const MOST_LINKS = 3;
/** Each has the documents that are `left`, those that are `done`, and the `note` that shows it. */
const batches = new Set();
let isAsking = false;

export function follow(documents, { isRetry = false } = {}) {
  const batch = { left: [...documents], done: [], total: documents.length, isRetry, note: toast() };
  batches.add(batch);
  showProgress(batch);
}

export async function refreshOutcomes() {
  if (isAsking) return;
  isAsking = true;
  try {
    for (const batch of batches) await advance(batch);
  } finally {
    isAsking = false;
  }
}

/** They end roughly in order, so it asks only as far as the first that has not. */
async function advance(batch) {
  while (batch.left.length) {
    const [first] = batch.left;
    const document = await get(`v1/documents/${first.id}`).catch((error) => {
      if (error.isTemporary) throw error;
      return { ...first, state: "gone", error: { reason: error.message, cure: "" } };
    });
    if (["queued", "converting"].includes(document.state)) return showProgress(batch);
    batch.left.shift();
    if (document.state === "done") batch.done.push(document);
    else tellOfFailure(document, batch.isRetry);
    if (document.state === "done" && first.sentAs) await offerToDismiss(first);
  }
  batches.delete(batch);
  batch.note.remove();
  if (batch.done.length) tellOfSuccess(batch.done);
}

function showProgress({ left, total, isRetry, note }) {
  const what = total === 1 ? link(left[0]) : `${count(total, "file")}: ${number(left.length)} left`;
  note.say(h("p", isRetry ? "Retrying " : "Converting ", what));
}

function tellOfSuccess(documents) {
  const line = (document) => {
    const caveat = document.partial ? ", but some pages are missing" : document.warnings > 0 && `, with ${count(document.warnings, "warning")}`;
    return h("p", link(document, documents), " is converted", caveat, ".");
  };
  const more = documents.length - MOST_LINKS;
  const rest = more > 0 && h("button.plain", { "data-filter": "done" }, `and ${number(more)} more`);
  toast(...documents.slice(0, MOST_LINKS).map(line), rest).keep("good");
}

function tellOfFailure(document, isRetry) {
  const { reason, cure } = document.error ?? { reason: "It changed or left the input folder first.", cure: "" };
  toast(h("p", link(document), isRetry ? " failed again. " : " failed. ", printable(reason), " ", h("span.quiet", cure))).keep("bad");
}

/** It goes by the name that was sent too, since a name that a failed file holds gains a number. */
async function offerToDismiss({ doc, sentAs }) {
  const names = [doc, sentAs.normalize()];
  const q = doc.replace(/(-\d+)?\.[^.]*$/, "").slice(0, 100);
  const { documents } = await get("v1/documents", { q, state: "failed", limit: 1000 });
  for (const failed of documents.filter((each) => names.includes(fileName(each.doc).normalize()))) {
    const dismiss = h("button", { "data-dismiss": failed.id }, "Dismiss that failure");
    toast(h("p", "An earlier ", link(failed), " is still listed as failed."), dismiss).keep("warn");
  }
}
