// The two plots, drawn as SVG at the size that they have on the screen.

import { get } from "./api.js";
import { $, show, svg } from "./dom.js";
import { bytes, clock, number } from "./words.js";

const [TOP, BOTTOM, LEFT] = [8, 22, 56];
let trends;

export async function refreshPlots() {
  const chosen = () => $("span").querySelector(":checked").value;
  const span = chosen();
  const answer = await get("page/trends", { span });
  if (span !== chosen()) return;
  trends = answer;
  draw();
}

new ResizeObserver(() => requestAnimationFrame(draw)).observe($("plots"));

function draw() {
  if (!trends || !$("pages-plot").clientWidth) return;
  show($("pages-plot"), throughput());
  show($("memory-plot"), memory());
}

function throughput() {
  const { pages, width } = trends;
  const total = pages.reduce((sum, each) => sum + each, 0);
  const top = roundedUp(Math.max(10, ...pages));
  const { x, y, step, frame } = scale(top);
  const bar = (value, at) =>
    value > 0 &&
    svg(
      "rect.bar",
      { x: x(at) + step * 0.12, y: Math.min(y(value), y(0) - 2), width: step * 0.76, height: Math.max(2, y(0) - y(value)), rx: 1.5 },
      svg("title", `${clock(timeOf(at))}: ${number(value, 1)} pages`),
    );
  const unit = width === 60 ? "minute" : "half hour";
  $("plots-title").textContent = `Pages per ${unit}`;
  return frame(`${number(total)} pages in all`, compact, !total && "No pages in this time", pages.map(bar));
}

function memory() {
  const { memory: peaks, memory_limit: limit, mem_high: high } = trends;
  const known = peaks.filter((peak) => peak !== null);
  const { x, y, frame } = scale(Math.max(limit ?? 1, ...known));
  if (!known.length) return frame("No readings", () => "", "No readings of memory", []);
  const runs = [];
  peaks.forEach((peak, at) => {
    if (peak === null) return;
    if (!at || peaks[at - 1] === null) runs.push([[x(at), y(peak)]]);
    runs.at(-1).push([x(at + 0.5), y(peak)]);
    if ((peaks[at + 1] ?? null) === null) runs.at(-1).push([x(at + 1), y(peak)]);
  });
  const shapes = runs.flatMap((run) => [
    svg("polygon.area", { points: [[run[0][0], y(0)], ...run, [run.at(-1)[0], y(0)]].join(" ") }),
    svg("polyline.curve", { points: run.join(" ") }),
  ]);
  if (limit) {
    const level = y(limit * high);
    shapes.push(
      svg("line.threshold", { x1: LEFT, x2: x(peaks.length), y1: level, y2: level }),
      svg("text", { x: LEFT + 4, y: level + 13 }, `slows at ${number(high * 100)}%`),
    );
  }
  return frame(`At most ${bytes(Math.max(...known))}`, (value) => (value ? bytes(value) : "0"), false, shapes);
}

function scale(top) {
  const { clientWidth: width, clientHeight: height } = $("pages-plot");
  const bars = trends.pages.length;
  const step = (width - LEFT) / bars;
  const x = (at) => LEFT + at * step;
  const y = (value) => TOP + (1 - value / top) * (height - TOP - BOTTOM);
  const level = (value, label) => [
    svg("line.grid", { x1: LEFT, x2: width, y1: y(value), y2: y(value) }),
    svg("text", { x: LEFT - 8, y: y(value) + 4, "text-anchor": "end" }, label(value)),
  ];
  // Ticks fall on round local times: each quarter of an hour, or each six hours.
  const every = trends.width === 60 ? 15 : 360;
  const tick = (_, at) =>
    (timeOf(at).getHours() * 60 + timeOf(at).getMinutes()) % every < trends.width / 60 &&
    x(at) < width - 26 &&
    svg("text", { x: x(at), y: height - 5, "text-anchor": "middle" }, clock(timeOf(at)));
  const frame = (summary, label, note, shapes) =>
    svg(
      "svg",
      { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": summary },
      svg("g", [0, top / 2, top].map((value) => level(value, label))),
      svg("g", trends.pages.map(tick)),
      svg("g", shapes),
      note && svg("text.note", { x: x(bars / 2), y: y(top * 0.2), "text-anchor": "middle" }, note),
    );
  return { x, y, step, frame };
}

const timeOf = (at) => new Date((trends.start + at * trends.width) * 1000);
const compact = (value) => value.toLocaleString("en", { notation: "compact" });

function roundedUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 3, 4, 6, 8, 10].find((factor) => factor * unit >= value) * unit;
}
