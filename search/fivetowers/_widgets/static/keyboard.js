// Playing without a mouse: hotkeys, arrows, and a focus that is never left nowhere.
import { focused, runNextCell } from "./notebook.js";

const ARROWS = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 };

function usableButtons(root) {
  return [...root.querySelectorAll("button:enabled:not([tabindex='-1'])")].filter(
    (button) => button.offsetWidth && !button.closest("[inert]"),
  );
}

/** Tab goes round a dialog, and does not leave it. */
function keepInside(dialog, event) {
  const stops = [...dialog.querySelectorAll(":is(button, input, select):enabled, [tabindex='0']")];
  const [edge, other] = event.shiftKey ? [stops[0], stops.at(-1)] : [stops.at(-1), stops[0]];
  if (event.target !== edge && stops.includes(event.target)) return;
  event.preventDefault();
  other.focus();
}

/** A button with `aria-keyshortcuts` answers to that key. Escape calls `escape()`. */
export function listenToKeys(root, escape) {
  // Without this, JupyterLab takes the keys for its own commands.
  root.dataset.lmSuppressShortcuts = "true";
  root.tabIndex = -1;
  root.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    event.stopPropagation();
    if (event.key === "Escape") return escape();
    const dialog = root.querySelector(".ft-dialog");
    if (event.key === "Tab" && dialog) return keepInside(dialog, event);
    if (event.key === "Enter" && event.shiftKey) return runNextCell(event);
    // Where there is a line to type in, every character goes there.
    const line = root.querySelector(".ft-felt:not([inert]) .ft-entry-text");
    const isTyped = event.key === "Backspace" || (event.key.length === 1 && event.key !== " ");
    if (line && isTyped && !event.target.matches("input")) return line.focus();
    const steps = event.target === line && !line.value && /^Arrow(Left|Right)/.test(event.key);
    const keepsKeys = "input, select, [role=log], [role=dialog], .ft-dialog-body";
    if (event.target.matches(keepsKeys) && !steps) return;
    const buttons = usableButtons(root);
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const hot = root.querySelector(`.ft-felt:not([inert]) [aria-keyshortcuts="${CSS.escape(key)}"]`);
    if (event.key in ARROWS && !hot) {
      const next = buttons.indexOf(event.target) + ARROWS[event.key];
      buttons.at(next % buttons.length)?.focus();
      event.preventDefault();
    } else if (event.repeat && !(event.key in ARROWS) && event.key !== "Tab") {
      event.preventDefault(); // A key held down makes one move.
    } else if (hot) {
      event.preventDefault();
      hot.click();
    }
  });
}

/** Run `update`. If that takes the focus away, give it to the first of `selectors` found. */
export function keepingFocus(root, selectors, update) {
  const hadFocus = root.contains(focused(root));
  update();
  const now = focused(root);
  const kept = now !== root && root.contains(now) && !now.disabled && !now.closest("[inert]");
  // A browser drops the focus from what has been hidden, such as an item of a closed menu.
  if (kept && !now.getClientRects().length) root.focus({ preventScroll: true });
  if (!hadFocus || kept) return;
  const heir = selectors.map((selector) => root.querySelector(selector)).find(Boolean);
  (heir ?? root).focus({ preventScroll: true });
}
