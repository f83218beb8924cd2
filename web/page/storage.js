// The saved games, in the browser's IndexedDB. Every tab hears of what another has stored.
import { createStore, setMany, values } from "idb-keyval";

/** @import { StoredFile } from "./messages.js" */

const NAME = "fivetowers-saved-games";

export class Storage {
  /** @param {(file: StoredFile) => void} onStoredElsewhere */
  constructor(onStoredElsewhere) {
    this.store = createStore(NAME, "files");
    /** @type {Map<string, StoredFile>} They are tried again with the next change. */
    this.unstored = new Map();
    this.isWorking = true;
    this.otherTabs = new BroadcastChannel(NAME);
    this.otherTabs.onmessage = ({ data }) => onStoredElsewhere(data);
  }

  /** @returns {Promise<StoredFile[]>} */
  async read() {
    try {
      return await values(this.store);
    } catch {
      this.isWorking = false;
      return [];
    }
  }

  /** @param {StoredFile[]} changed */
  async write(changed) {
    if (!changed.length) return;
    for (const file of changed) this.unstored.set(file.name, file);
    try {
      await setMany([...this.unstored], this.store);
      for (const file of this.unstored.values()) this.otherTabs.postMessage(file);
      this.unstored.clear();
      this.isWorking = true;
    } catch {
      this.isWorking = false;
    }
  }
}
