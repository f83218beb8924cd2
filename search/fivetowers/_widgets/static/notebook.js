// The notebook around a widget. A reloaded page shows only the outputs that were saved.

// Overlapping saves can look to JupyterLab like a conflict on disk, so they form a queue. It is
// kept on the notebook's context, since each widget has its own copy of this module.
const LAST_SAVE = Symbol.for("fivetowers.lastSave");

/**
 * Save the notebook that shows `element`, as JupyterLab's autosave would minutes later.
 * Does nothing if autosave is off, or unless JupyterLab lends its application to the page,
 * as it does under `fivetowers play`.
 */
export function saveNotebook(element) {
  const app = window.jupyterapp;
  if (!app?.commands.isToggled("docmanager:toggle-autosave")) return;
  const panels = [...app.shell.widgets("main")];
  const context = panels.find(({ node }) => node.contains(element))?.context;
  if (!context?.contentsModel?.writable) return;
  context[LAST_SAVE] = Promise.resolve(context[LAST_SAVE])
    .then(() => context.model.dirty && context.save())
    .catch((error) => console.warn("5 Towers could not save the notebook.", error));
}

/** What has the keyboard. In marimo a widget is in a shadow tree, which the document cannot see into. */
export function focused(element) {
  return element.getRootNode().activeElement ?? document.activeElement;
}

/** Whether widget.css can hide the picture that follows a widget. It knows only Jupyter's page. */
export function hidesPicture(element) {
  return !element.isConnected || Boolean(element.closest(".jp-OutputArea-child"));
}

/** Whether a new widget may take the keyboard: it is in sight, and nobody is typing elsewhere. */
export function mayTakeFocus(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const active = focused(element);
  const isTyping = active?.matches("input, textarea") || active?.isContentEditable && active.textContent;
  const isNear = active === document.body || active?.closest(".jp-Notebook")?.contains(element);
  return bottom > 0 && top < innerHeight && isNear && !isTyping && !active.closest(".ft-root");
}

/** Shift+Enter goes on through the notebook, though a widget has taken the keyboard. */
export function runNextCell(event) {
  const app = window.jupyterapp;
  const notebook = app?.shell.currentWidget?.content;
  if (!notebook?.widgets) return;
  event.preventDefault();
  if (notebook.activeCellIndex + 1 >= notebook.widgets.length) return;
  notebook.activeCellIndex += 1;
  notebook.activate();
  app.commands.execute("notebook:run-cell-and-select-next");
}

/** Hand a file to the browser, which may be on another machine than the kernel. */
export function download(name, text) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
