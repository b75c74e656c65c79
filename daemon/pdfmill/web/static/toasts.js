// Messages at the foot of the page. They stay until they are closed or untrue, so that no outcome goes unseen.

import { $, h, keepingFocus, show } from "./dom.js";

const MOST_GOOD = 3;
const GAP = 8;

export function toast(...content) {
  const text = h("div", ...content);
  const item = h("li", text);
  const remove = () => keepingFocus(() => item.remove());
  const reveal = () => ($("toasts").scrollTop = item.offsetTop - GAP);
  $("toasts").append(item);
  reveal();
  return {
    say: (...news) => show(text, ...news),
    remove,
    isShown: () => item.isConnected,
    /** It is final. It goes when it is acted on, and good news makes way for later good news. */
    keep(tone) {
      const close = h("button", { "aria-label": "Close this message" }, "×");
      item.classList.add(tone);
      item.append(close);
      item.onclick = ({ target }) => target.closest("a, button") && setTimeout(remove);
      for (const old of [...$("toasts").querySelectorAll("li.good")].slice(0, -MOST_GOOD)) old.remove();
      reveal();
    },
  };
}

/** A modal dialog covers the rest of the page, so the messages move into it and out again. */
export function showToastsIn(parent) {
  if ($("toasts").parentNode === parent) return;
  parent.append($("toasts"));
  $("toasts").scrollTop = $("toasts").scrollHeight;
}
