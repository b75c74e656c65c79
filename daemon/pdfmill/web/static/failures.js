// What a person can do about a failure: retry it, with a password if it is locked, or dismiss it.

import { post } from "./api.js";
import { h, onClick } from "./dom.js";
import { follow } from "./outcomes.js";
import { toast } from "./toasts.js";
import { printable } from "./words.js";

export const cureOf = ({ code, cure }) => (code === "needs_password" ? "Enter it here, or add it to the --password-file." : cure);

export function failureActions({ id, doc, state }, code) {
  const label = (action) => `${action} ${printable(doc)}`;
  return h(
    "form.actions",
    { "data-retry": id },
    code === "needs_password" &&
      h("input", { type: "password", name: "password", placeholder: "Password", maxlength: 1000, autocomplete: "off", "aria-label": label("Password for") }),
    h("button", { "aria-label": label("Retry") }, "Retry"),
    state !== "dismissed" && h("button", { type: "button", "data-dismiss": id, "aria-label": label("Dismiss") }, "Dismiss"),
  );
}

export function watchFailures(refresh) {
  const complain = (error) => toast(h("p", error.message)).keep("bad");
  document.addEventListener("submit", (event) => {
    const { dataset, elements } = event.target;
    if (!dataset.retry) return;
    event.preventDefault();
    const password = elements.password?.value || undefined;
    event.target.reset();
    post(`v1/documents/${dataset.retry}/retry`, { password })
      .then((queued) => follow([queued], { isRetry: true }), complain)
      .then(refresh);
  });
  onClick("dismiss", (id) => post(`v1/documents/${id}/dismiss`).catch(complain).then(refresh));
}
