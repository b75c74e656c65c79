// Following what a person has uploaded or retried, to tell them how it ended.

import { get } from "./api.js";
import { h } from "./dom.js";
import { toast } from "./toasts.js";
import { count, fileName, link, number, printable } from "./words.js";

const MOST_LINKS = 3;
/** So many of the newest messages are kept true. An older one's turn comes as those are closed. */
const MOST_CHECKED = 12;
/** Each has the documents that are `left`, those that are `done`, and the `note` that shows it. */
const batches = new Set();
/** The final messages: each has its `note`, its `documents`, and how to `describe` them. */
const told = new Set();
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
    if (["queued", "converting"].includes(document.state)) {
      first.state = document.state;
      return showProgress(batch);
    }
    batch.left.shift();
    if (document.state === "done" && !document.error) batch.done.push(document);
    else tellOfFailure(document, batch.isRetry);
    if (document.state === "done" && first.sentAs) await offerToDismiss(first);
  }
  batches.delete(batch);
  batch.note.remove();
  if (batch.done.length) tellOfSuccess(batch.done);
}

function showProgress({ left, total, isRetry, note }) {
  const what = total === 1 ? link(left[0]) : `${count(total, "file")}: ${number(left.length)} left`;
  const verb = left[0].state === "queued" ? "Queued " : isRetry ? "Retrying " : "Converting ";
  note.say(h("p", verb, what));
}

/** `describe` gives the content for those of the `documents` that it is still true of. */
function tell(tone, documents, describe) {
  const note = toast(...describe(documents));
  note.keep(tone);
  told.add({ note, documents, describe });
}

/** A message goes once its document has been redone, retried, dismissed or erased, by whatever way. */
export async function dropOutdatedNews() {
  for (const news of told) if (!news.note.isShown()) told.delete(news);
  for (const news of [...told].slice(-MOST_CHECKED)) {
    const holds = await Promise.all(news.documents.map(isUnchanged));
    news.documents = news.documents.filter((_, at) => holds[at]);
    if (news.documents.length) news.note.say(...news.describe(news.documents));
    else news.note.remove();
  }
}

async function isUnchanged(document) {
  if (document.state === "gone") return true;
  try {
    const now = await get(`v1/documents/${document.id}`);
    return ["finished_at", "redone_at"].every((field) => now[field] === document[field]) && now.state !== "dismissed";
  } catch (error) {
    return error.isTemporary ?? true;
  }
}

function tellOfSuccess(documents) {
  const line = (document) => {
    const caveat = document.partial ? ", but some pages are missing" : document.warnings > 0 && `, with ${count(document.warnings, "warning")}`;
    return h("p", link(document, documents), " is converted", caveat, ".");
  };
  const more = documents.length - MOST_LINKS;
  const rest = () => more > 0 && h("button.plain", { "data-filter": "done" }, `and ${number(more)} more`);
  tell("good", documents.slice(0, MOST_LINKS), (named) => [...named.map(line), rest()]);
}

function tellOfFailure(document, isRetry) {
  const { reason, cure } = document.error ?? { reason: "It changed or left the input folder first.", cure: "" };
  tell("bad", [document], () => [h("p", link(document), isRetry ? " failed again. " : " failed. ", printable(reason), " ", h("span.quiet", cure))]);
}

/** It goes by the name that was sent too, since a name that a failed file holds gains a number. */
async function offerToDismiss({ doc, sentAs }) {
  const names = [doc, sentAs.normalize()];
  const q = doc.replace(/(-\d+)?\.[^.]*$/, "").slice(0, 100);
  const { documents } = await get("v1/documents", { q, state: "failed", limit: 1000 });
  for (const failed of documents.filter((each) => names.includes(fileName(each.doc).normalize()))) {
    tell("warn", [failed], () => [
      h("p", "An earlier ", link(failed), " is still listed as failed."),
      h("button", { "data-dismiss": failed.id }, "Dismiss that failure"),
    ]);
  }
}
