// The status snapshot, drawn: the headline, the figures, the current work and the failures.

import { $, h, show } from "./dom.js";
import { cureOf, failureActions } from "./failures.js";
import { setTitle } from "./title.js";
import { ownFolder } from "./uploads.js";
import { bytes, count, duration, facts, link, moment, name, number, printable } from "./words.js";

const ROWS = 6;
const FAILURES = 4;
/** The causes that hold no conversion up. */
const WARNINGS = { disk_low: "Low on disk.", s3_input: "Not reading from S3.", s3_output: "Not copying to S3." };

export function showState(word, tone, detail = word) {
  show($("state"), h(`span.pill.${tone}`, word));
  setTitle({ state: detail });
}

/** `noun` is what the daemon takes: "PDFs", or "files". */
export function showStatus(status, noun) {
  const { daemon, engines, failed } = status;
  const unfinished = status.converting.length + status.queued.total;
  const [word, tone] = stateOf(status, unfinished);
  showState(word, tone, facts(word, unfinished && `${number(unfinished)} left`, failed.total && `${number(failed.total)} failed`));
  const names = engines.map((engine) => engine.name).join(" + ");
  show($("about"), facts(names, `v${daemon.version}`, `up ${duration(Math.round(daemon.uptime_secs))}`));
  show($("pauses"), banners(status));
  show($("figures"), figures(status, unfinished));
  show($("work"), work(status, unfinished, noun));
  show($("memory"), memory(engines[0]));
  show($("workers"), status.workers ? workers(status.workers) : []);
  $("workers").hidden = !status.workers;
  show($("failures"), failures(failed));
  $("failures").hidden = !failed.total;
}

function stateOf(status, unfinished) {
  if (status.daemon.state === "stalled") return ["Stalled", "bad"];
  if (status.pauses.some((pause) => pause.blocks)) return ["Paused", "warn"];
  if (!status.ready) return ["Starting", "warn"];
  return unfinished ? ["Converting", "busy"] : ["Watching", "good"];
}

function banners({ daemon, engines, pauses }) {
  const banner = (tone, title, text) => h(`p.banner.${tone}`, h("strong", title), " ", printable(text));
  return [
    daemon.state === "stalled" &&
      banner("bad", "Stalled.", "A part of pdfmill has stopped. Look for a dead mount, and read the log."),
    ...pauses.map(({ cause, secs, reason }) =>
      // In minutes, so that a screen reader is not told anew each second.
      banner("warn", WARNINGS[cause] ?? (secs < 90 ? "Paused." : `Paused for ${duration(secs)}.`), reason),
    ),
    engines.some((engine) => engine.throttled) &&
      banner("warn", "Throttled.", "Memory is high, so one chunk runs at a time."),
  ];
}

function figures({ queued, throughput, failed, disks, pauses }, unfinished) {
  const figure = (label, value, note, tone = "plain") =>
    h("div", h("dt", label), h(`dd.value.${tone}-text`, value), h("dd.quiet", note));
  const { last_day: day, pages_per_minute: pace } = throughput;
  const outlook = queued.estimate_secs
    ? `about ${duration(Math.ceil(queued.estimate_secs))} left`
    : `oldest for ${duration(Math.round(queued.oldest_secs ?? 0))}`;
  const fullest = disks.toSorted((a, b) => (a.free ?? -1) - (b.free ?? -1))[0];
  const isLow = pauses.some((pause) => pause.cause === "disk_low") || fullest.free === null;
  const isOneDisk = disks.every((disk) => disk.free !== null && disk.free - fullest.free < 2 ** 24);
  return [
    figure("To do", number(unfinished), unfinished ? outlook : "nothing waiting"),
    figure("Done in 24 h", number(day.documents), count(day.pages, "page")),
    figure("Failed", number(failed.total), failed.total ? "see below" : "none", failed.total ? "bad" : "plain"),
    figure("Pace", pace ? number(pace, pace < 100 ? 1 : 0) : "–", "pages a minute"),
    figure(
      "Free disk",
      fullest.free === null ? "–" : bytes(fullest.free),
      fullest.free === null ? `${fullest.folder} is away` : isOneDisk ? "for all folders" : `for ${fullest.folder}`,
      isLow ? "warn" : "plain",
    ),
  ];
}

function work({ converting, queued, not_taken: untaken, engines, disks }, unfinished, noun) {
  const chunks = converting.flatMap((document) => document.chunks).length;
  const slots = engines.reduce((sum, engine) => sum + engine.slots, 0);
  const next = queued.documents.slice(0, Math.max(3, ROWS - converting.length));
  return [
    h("header", h("h2", "Now"), h("p.quiet", `${chunks} of ${count(Math.max(slots, chunks), "slot")} busy`)),
    !unfinished && directions(disks, noun),
    converting.length > 0 && h("ul.running", { "data-key": "running" }, converting.map(running)),
    next.length > 0 && h("h3", "Next in line"),
    next.length > 0 && h("ol.rows", next.map((each) => waiting(each, next)), rest(queued.total - next.length, "queued")),
    untaken.total > 0 &&
      h(
        "details",
        h("summary", `${count(untaken.total, "file")} not taken`),
        h(
          "ul.rows",
          untaken.files.map(({ file, reason }) => h("li", h("span.name", name(file)), h("span.quiet", reason))),
          untaken.total > untaken.files.length && h("li.quiet", `and ${number(untaken.total - untaken.files.length)} more`),
        ),
      ),
  ];
}

function workers({ total, refused, slots, busy, machines }) {
  const listed = machines.slice(0, ROWS);
  const state = (each) =>
    each.refused
      ? h("span.warn-text", `Refused. ${printable(each.refused)}`)
      : h("span.quiet", `${each.busy} of ${count(each.slots, "slot")} busy`);
  return [
    h(
      "header",
      h("h2", "Workers"),
      h("p.quiet", facts(`${number(total - refused)} ready`, `${busy} of ${count(slots, "slot")} busy`, refused && `${number(refused)} refused`)),
    ),
    total > 0 &&
      h(
        "ul.rows",
        listed.map((each) => h("li", h("span.name", printable(each.name)), state(each))),
        total > listed.length && h("li.quiet", `and ${number(total - listed.length)} more`),
      ),
  ];
}

function directions(disks, noun) {
  const folder = (setting) => h("code", printable([disks.find((disk) => disk.folder === setting).path, ownFolder()].filter(Boolean).join("/")));
  return h(
    "div.empty",
    { "data-key": "idle" },
    h("strong", "All caught up"),
    h("p", document.body.matches(".read-only") ? `Put ${noun} in ` : `Drop ${noun} on this page, or put them in `, folder("input")),
    h("p", "Results appear in ", folder("output")),
    h("p", "Originals move to ", folder("completed")),
  );
}

function running(document) {
  const { id, doc, pages, pages_done: done, chunks } = document;
  const chunk = ({ first_page: first, last_page: last, secs, attempt }) =>
    h(
      attempt > 1 ? "span.chunk.warn" : "span.chunk",
      facts(first === last ? `page ${first}` : `pages ${first}–${last}`, duration(Math.round(secs)), attempt > 1 && `attempt ${attempt}`),
    );
  return h(
    "li",
    { "data-key": id },
    h("div.line", link(document), h("span.quiet", `${number(done)} of ${count(pages, "page")}`)),
    h("progress", { max: pages, value: done, "aria-label": printable(doc) }),
    h("div.chunks", chunks.map(chunk)),
  );
}

function waiting(document, among) {
  const { id, urgent, size, pages, pages_done: done, estimate_secs: estimate } = document;
  const amount = done ? `${number(done)} of ${count(pages, "page")}` : pages ? count(pages, "page") : bytes(size);
  return h(
    "li",
    { "data-key": id },
    link(document, among),
    urgent && h("span.tag.busy", "urgent"),
    h("span.quiet", amount, estimate > 0 && h("span.roomy", ` · done in ${duration(Math.ceil(estimate))}`)),
  );
}

const rest = (more, state) =>
  more > 0 && h("li", { "data-key": "rest" }, h("button.plain", { "data-filter": state }, `and ${number(more)} more`));

function memory({ memory, remote }) {
  return memory ? `${bytes(memory.used)} of ${bytes(memory.limit)} · ${remote ? "server" : "this machine"}` : "";
}

function failures({ total, documents }) {
  const listed = documents.slice(0, FAILURES);
  const failure = (document) =>
    h(
      "li",
      { "data-key": document.id },
      h(
        "div.failure",
        h("div.line", link(document, listed), document.redo && h("span.tag.bad", "redo failed"), h("span.quiet", moment(document.failed_at))),
        h("p", printable(document.reason), " ", h("span.quiet", cureOf(document), document.redo && " The earlier result is kept.")),
      ),
      failureActions(document, document.code),
    );
  return [
    h("header", h("h2", "Failed ", h("span.tag.bad", number(total)))),
    h("ul.failures", listed.map(failure), rest(total - listed.length, "failed")),
  ];
}
