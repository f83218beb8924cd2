// The dialog from which a game leaves the page, by a link or as a file, and in which one is opened.
import { h } from "../../search/fivetowers/_widgets/static/dom.js";

/** @import { Links, Request } from "./messages.js" */

const LARGEST_FILE = 2 ** 21; // Python refuses one with more bytes, and says so.

/**
 * @param {HTMLDialogElement} dialog
 * @param {Links} links
 * @param {(request: Request) => void} ask
 */
export function openSharing(dialog, { deck, position }, ask) {
  const close = () => dialog.close();
  const chooser = h("input", {
    type: "file",
    hidden: true,
    accept: ".json,application/json",
    onchange: async () => {
      const [file] = chooser.files;
      const bytes = new Uint8Array(await file.slice(0, LARGEST_FILE + 1).arrayBuffer());
      ask({ do: "open", name: file.name, bytes: [...bytes] });
      close();
    },
  });
  const sheet = h(
    "div.share",
    null,
    h("header", null, h("h2", null, "Share"), h("button.button.quiet", { onclick: close }, "Close")),
    deck && linkRow("Link to this deck", "A friend plays the same cards, by the same rules.", deck),
    linkRow("Link to this position", "It opens on the study board.", position),
    h(
      "section",
      null,
      h("h3", null, "Files"),
      h("p", null, "A game's file opens on another device, or in a notebook."),
      h(
        "div.share-row",
        null,
        h("button.button", { onclick: () => ask({ do: "download" }) }, "Download game"),
        h("button.button", { onclick: () => chooser.click() }, "Open a file"),
        chooser,
      ),
    ),
    h(
      "footer",
      null,
      "This page is unofficial. 5 Towers is a game by Kasper Lapp, published by Deep Print Games. ",
      h("a", { href: "licences.txt", target: "_blank" }, "Licences"),
    ),
  );
  dialog.replaceChildren(sheet);
  dialog.onclick = ({ target }) => {
    if (target === dialog) close();
  };
  dialog.showModal();
}

/**
 * @param {string} title
 * @param {string} blurb
 * @param {string} query
 */
function linkRow(title, blurb, query) {
  const url = new URL(query, document.baseURI).href;
  const field = h("input.field", { value: url, readonly: true, "aria-label": title });
  const copy = async (/** @type {{ target: HTMLElement }} */ { target }) => {
    field.select();
    // A page that is served without HTTPS has no `navigator.clipboard`.
    const isCopied = await (navigator.clipboard?.writeText(url).then(
      () => true,
      () => false,
    ) ?? document.execCommand("copy"));
    target.textContent = isCopied ? "Copied" : "Copy it by hand";
  };
  return h(
    "section",
    null,
    h("h3", null, title),
    h("p", null, blurb),
    h("div.share-row", null, field, h("button.button.primary", { onclick: copy }, "Copy")),
  );
}
