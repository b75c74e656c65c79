// Uploading, from the button or by dropping files anywhere on the page.

import { upload } from "./api.js";
import { $, h, toast } from "./dom.js";
import { count, link, name } from "./words.js";

export function watchUploads(refresh) {
  // One at a time, so that they join the queue in the order in which they were given.
  let line = Promise.resolve();
  const take = (files) => (line = line.then(() => send(files, refresh)));
  const hasFiles = (event) => event.dataTransfer.types.includes("Files") && !$("choose").hidden;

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
    for (const folder of folders) refuse(folder.getAsFile(), "It is a folder. Drop the PDFs in it.");
    take(items.filter((item) => !folders.includes(item)).map((item) => item.getAsFile()));
  });
}

const refuse = (file, reason) => toast(h("strong", name(file.name)), " was not uploaded. ", reason).keep();

async function send(files, refresh) {
  const note = toast();
  const queued = [];
  for (const [at, file] of files.entries()) {
    const progress = (share) =>
      note.say(h("p", "Uploading ", name(file.name)), h("progress", { max: files.length, value: at + share, "aria-label": "Upload" }));
    progress(0);
    await upload(file, progress).then((document) => queued.push(document), (error) => refuse(file, error.message));
  }
  if (!queued.length) return note.remove();
  note.say(h("p", "Uploaded ", queued.length === 1 ? link(queued[0]) : count(queued.length, "file")));
  note.fade();
  refresh();
}
