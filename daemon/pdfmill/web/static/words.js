// Numbers, times and names as people read them.

import { h } from "./dom.js";

export const number = (value, digits = 0) =>
  value.toLocaleString("en", { maximumFractionDigits: digits });

export const count = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;

export const facts = (...parts) => parts.filter(Boolean).join(" · ");

export function bytes(size) {
  const power = Math.min(4, Math.floor(Math.log2(size || 1) / 10));
  const value = size / 1024 ** power;
  return `${number(value, value < 100 ? 1 : 0)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

export function duration(secs) {
  const minutes = Math.round(secs / 60);
  if (secs < 90) return `${number(secs, secs < 10 ? 1 : 0)} s`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 600) return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
  return minutes < 2880 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

export const clock = (date) => date.toLocaleTimeString([], { timeStyle: "short" });

export function moment(timestamp) {
  const [date, today] = [new Date(timestamp), new Date()];
  const year = date.getFullYear() === today.getFullYear() ? undefined : "numeric";
  const day = date.toLocaleDateString([], { year, month: "short", day: "numeric" });
  const isToday = date.toDateString() === today.toDateString();
  const text = isToday ? clock(date) : year ? day : `${day}, ${clock(date)}`;
  return h("time", { datetime: timestamp, title: date.toLocaleString() }, text);
}

/** Control and direction characters are spelled out, so that no name can pass for another. */
export const printable = (text) =>
  text.replace(
    /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu,
    (sign) => `\\u${sign.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export function name(path) {
  const [, folder, file] = printable(path).match(/^(.*\/)?(.*)$/);
  return h("bdi", folder && h("span.quiet", folder), file);
}

export const fileName = (path) => path.replace(/^.*\//s, "");

/** The first page has no number, so that each page has one address. */
export const addressOf = (id, page = 1) => (page > 1 ? `#${id}/${page}` : `#${id}`);

/** One whose name occurs twice `among` its neighbours shows the start of its id too. */
export function link({ id, doc }, among = []) {
  const hasTwin = among.some((other) => other.doc === doc && other.id !== id);
  return h("a.name", { href: addressOf(id) }, name(doc), hasTwin && h("span.id.quiet", ` ${id.slice(0, 6)}`));
}
