// Keeps the page up to date, and asks for the key when the daemon does.

import { get, key } from "./api.js";
import { $, h, ignoreStrayClicks, keepingFocus, show } from "./dom.js";
import { refreshDoubts, watchDoubts } from "./doubts.js";
import { watchFailures } from "./failures.js";
import { refreshHistory, watchHistory } from "./history.js";
import { dropOutdatedNews, refreshOutcomes } from "./outcomes.js";
import { refreshPlots } from "./plots.js";
import { watchSearch } from "./search.js";
import { showState, showStatus } from "./status.js";
import { learnKinds, watchUploads } from "./uploads.js";
import { hideViewer, refreshViewer } from "./viewer.js";
import { clock } from "./words.js";

const [BUSY, IDLE, UNSEEN, SLOW_PARTS] = [1000, 3000, 30_000, 20_000];
const main = document.querySelector("main");
let [timer, turn, heardAt, slowAt, lastWork] = [null, 0, null, 0, ""];
/** What the daemon takes, and the `daemon` that said so. A restart may change it. */
let [noun, daemon] = [null, null];

async function poll() {
  clearTimeout(timer);
  const mine = ++turn;
  let delay = IDLE;
  try {
    const status = await get("v1/status");
    const hasRestarted = status.daemon.pid !== daemon?.pid || status.daemon.uptime_secs < daemon.uptime_secs;
    if (hasRestarted) noun = await learnKinds();
    if (mine !== turn) return;
    daemon = status.daemon;
    heardAt = new Date();
    showOnly("main");
    keepingFocus(() => showStatus(status, noun));
    await refreshParts(status, mine);
    if (status.converting.length || (status.ready && status.queued.total)) delay = BUSY;
  } catch (error) {
    if (mine !== turn) return;
    if (error.status === 401) return askForKey();
    showOffline(error);
  }
  if (mine === turn) timer = setTimeout(poll, document.hidden ? UNSEEN : delay);
}

/** The list and the plots cost the daemon more, so they are asked for only when there is news. */
async function refreshParts({ done, failed, doubtful, queued, converting, last_finished_at: last }, mine) {
  const work = [done, last, doubtful.total, failed.total, failed.documents[0]?.failed_at, queued.total, ...converting.map((each) => each.id)].join();
  const age = Date.now() - slowAt;
  const hasNews = work !== lastWork;
  const plotsAreDue = age > SLOW_PARTS || (hasNews && age > IDLE);
  const lists = [...(hasNews || plotsAreDue ? [refreshHistory(), refreshDoubts(doubtful.total), dropOutdatedNews()] : []), plotsAreDue && refreshPlots()];
  await Promise.all([refreshViewer(), refreshOutcomes(), ...lists]);
  if (mine !== turn) return; // A later poll may have been asked to refresh them all.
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
  [slowAt, daemon] = [0, null];
}

function askForKey() {
  if (heardAt) {
    key.clear();
    return location.reload(); // So that nothing stays of what a revoked key has shown.
  }
  showOnly("unlock");
  showState("Locked", "plain");
  hideViewer();
  $("wrong-key").hidden = !key.get();
  key.clear();
  $("key").select();
}

$("unlock").onsubmit = (event) => {
  event.preventDefault();
  key.set($("key").value.trim().replace(/[^ -~]/g, "?")); // A header holds nothing else.
  refresh();
};

$("span").onchange = refresh;
document.addEventListener("visibilitychange", () => document.hidden || refresh());
ignoreStrayClicks();
watchDoubts(refresh);
watchFailures(refresh);
watchHistory(refresh);
watchSearch();
watchUploads(refresh);
poll();
