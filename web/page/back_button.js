// Android's Back button closes a dialog or the menu, as Escape does, and does not leave the page.

/** @param {HTMLElement} screen */
export function closeDialogsOnBack(screen) {
  if (!("CloseWatcher" in window)) return;
  /** @type {CloseWatcher | null} */
  let watcher = null;
  const update = () => {
    const open = screen.querySelector(".ft-dialog, .ft-menu-button[aria-expanded=true]");
    if (open && !watcher) {
      watcher = new CloseWatcher();
      watcher.onclose = () => {
        watcher = null;
        screen.querySelector(".ft-root")?.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
      };
    } else if (!open) {
      watcher?.destroy();
      watcher = null;
    }
  };
  const changes = { childList: true, subtree: true, attributeFilter: ["aria-expanded"] };
  new MutationObserver(update).observe(screen, changes);
}
