// Uploading, from the button or by dropping files anywhere on the page.

import { get, upload } from "./api.js";
import { $, h } from "./dom.js";
import { follow } from "./outcomes.js";
import { toast } from "./toasts.js";
import { name } from "./words.js";

/** The suffixes that are `accepted`, why each other one is `refused`, and what to say `otherwise`. */
let kinds;

const askBeforeLeaving = (event) => event.preventDefault();

/** The subfolder that this key's uploads go to, or "". */
export const ownFolder = () => kinds?.folder ?? "";

/** Returns the word for what the daemon takes. */
export async function learnKinds() {
  kinds = await get("page/kinds");
  const noun = kinds.accepted.join() === ".pdf" ? "PDFs" : "files";
  document.body.classList.toggle("read-only", !kinds.may_write);
  $("finder").hidden = !kinds.search;
  $("files").accept = kinds.accepted.join();
  $("choose-what").textContent = ` ${noun}`;
  $("drop").firstChild.textContent = `Drop ${noun} to convert them`;
  return noun;
}

export function watchUploads(refresh) {
  // One at a time, so that they join the queue in the order in which they were given.
  let sending = Promise.resolve();
  const take = async (files) => {
    addEventListener("beforeunload", askBeforeLeaving);
    const mine = (sending = sending.then(() => send(files, refresh)));
    await mine;
    if (mine === sending) removeEventListener("beforeunload", askBeforeLeaving);
  };
  const hasFiles = (event) => event.dataTransfer.types.includes("Files") && $("choose").checkVisibility();

  $("choose").onclick = () => $("files").click();
  $("files").onchange = () => {
    take([...$("files").files]);
    $("files").value = "";
  };
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    $("drop").hidden = false;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) $("drop").hidden = true;
  });
  addEventListener("drop", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    $("drop").hidden = true;
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const folders = items.filter((item) => item.webkitGetAsEntry()?.isDirectory);
    for (const folder of folders) refuse(folder.getAsFile(), "It is a folder. Drop the files in it.");
    take(items.filter((item) => !folders.includes(item)).map((item) => item.getAsFile()));
  });
}

const refuse = (file, reason) => toast(h("p", h("strong", name(file.name)), " was not uploaded. ", reason)).keep("bad");

/** Throws for a file that the daemon would not take. A PDF is taken under any name. */
async function checkKind(file) {
  const suffix = file.name.toLowerCase().match(/\.[^.]*$/)?.[0];
  if (kinds.accepted.includes(suffix)) return;
  const start = await file.slice(0, 5).text();
  if (start === "%PDF-" && kinds.accepted.includes(".pdf")) return;
  const reason = kinds.refused[suffix] ?? kinds.otherwise;
  throw new Error(`${reason.replace(/^its/, "Its")}.`);
}

async function send(files, refresh) {
  const note = toast(h("p", "Uploading"));
  const queued = [];
  await learnKinds().catch(() => {}); // The daemon may have restarted. If it is away, the upload says so.
  for (const [at, file] of files.entries()) {
    const progress = (share) =>
      note.say(h("p", "Uploading ", name(file.name)), h("progress", { max: files.length, value: at + share, "aria-label": "Upload" }));
    progress(0);
    try {
      await checkKind(file);
      queued.push({ ...(await upload(file, progress)), sentAs: file.name });
    } catch (error) {
      refuse(file, error.message);
    }
  }
  note.remove();
  if (queued.length) follow(queued);
  refresh();
}
