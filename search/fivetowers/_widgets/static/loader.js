// A notebook serves no files, so a widget is sent its modules as text. This gives each an address,
// and the browser then loads them as it would from a folder. A web page needs none of this.

// A blob's address has no folder, against which a relative import could be resolved.
const RELATIVE_IMPORT = /^(import\s[^"]*)"(\.\.?\/[^"]+)"/gm;

/**
 * Import the module at the path `entry`. The modules may not import each other in a circle.
 * @param {Record<string, string>} sources The text of every module, by its path.
 * @param {string} entry
 */
export async function importFrom(sources, entry) {
  /** @type {Record<string, string>} */
  const addresses = {};

  /** @type {(path: string) => string} */
  const addressOf = (path) => (addresses[path] ??= publish(path));

  /** @param {string} path */
  function publish(path) {
    const linked = sources[path].replace(RELATIVE_IMPORT, (_, start, relative) => {
      const imported = new URL(relative, `file:///${path}`).pathname.slice(1);
      return `${start}"${addressOf(imported)}"`;
    });
    const named = `${linked}\n//# sourceURL=fivetowers/${path}`; // for stack traces
    return URL.createObjectURL(new Blob([named], { type: "text/javascript" }));
  }

  try {
    return await import(addressOf(entry));
  } finally {
    Object.values(addresses).forEach((address) => URL.revokeObjectURL(address));
  }
}
