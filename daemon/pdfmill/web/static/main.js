// Keeps the page up to date, and asks for the key when the daemon does.

import { get, key, request } from "./api.js";
import { $, h, onClick, show, toast } from "./dom.js";
import { refreshHistory, watchHistory } from "./history.js";
import { refreshPlots } from "./plots.js";
import { showState, showStatus } from "./status.js";
import { watchUploads } from "./uploads.js";
import { refreshViewer } from "./viewer.js";
import { clock, link } from "./words.js";

const [BUSY, IDLE, UNSEEN, SLOW_PARTS] = [1000, 3000, 30_000, 20_000];
const main = document.querySelector("main");
let [timer, turn, heardAt, slowAt, lastWork] = [null, 0, null, 0, ""];

async function poll() {
  clearTimeout(timer);
  const mine = ++turn;
  let delay = IDLE;
  try {
    const status = await get("v1/status");
    if (mine !== turn) return;
    heardAt = new Date();
    showOnly("main");
    showStatus(status);
    await refreshParts(status);
    if (status.converting.length || (status.ready && status.queued.total)) delay = BUSY;
  } catch (error) {
    if (mine !== turn) return;
    if (error.status === 401) return askForKey();
    showOffline(error);
  }
  if (mine === turn) timer = setTimeout(poll, document.hidden ? UNSEEN : delay);
}

/** The list and the plots cost the daemon more, so they are asked for only when there is news. */
async function refreshParts({ done, failed, queued, converting }) {
  const work = [done, failed.total, queued.total, ...converting.map((each) => each.id)].join();
  const age = Date.now() - slowAt;
  const hasNews = work !== lastWork;
  const plotsAreDue = age > SLOW_PARTS || (hasNews && age > IDLE);
  await Promise.all([(hasNews || plotsAreDue) && refreshHistory(), plotsAreDue && refreshPlots(), refreshViewer()]);
  lastWork = work;
  if (plotsAreDue) slowAt = Date.now();
}

function refresh() {
  slowAt = 0;
  poll();
}

function showOnly(part) {
  main.hidden = $("choose").hidden = part !== "main";
  $("unlock").hidden = part !== "unlock";
  $("offline").hidden = true;
  main.classList.remove("stale");
}

function showOffline(error) {
  showState("No answer", "bad");
  const since = heardAt && ` What you see is from ${clock(heardAt)}.`;
  show($("offline"), h("strong", error.message), since, " The page keeps trying.");
  $("offline").hidden = false;
  main.classList.add("stale");
  slowAt = 0;
}

function askForKey() {
  showOnly("unlock");
  showState("Locked", "plain");
  $("viewer").close();
  $("wrong-key").hidden = !key.get();
  key.clear();
  $("key").select();
}

$("unlock").onsubmit = (event) => {
  event.preventDefault();
  key.set($("key").value.trim().replace(/[^ -~]/g, "?")); // A header holds nothing else.
  refresh();
};

onClick("retry", async (id) => {
  try {
    const response = await request(`v1/documents/${id}/retry`, { method: "POST" });
    toast("Queued ", link(await response.json()), " again").fade();
  } catch (error) {
    toast(error.message).keep();
  }
  refresh();
});

$("span").onchange = refresh;
document.addEventListener("visibilitychange", () => document.hidden || refresh());
watchHistory(refresh);
watchUploads(refresh);
poll();
