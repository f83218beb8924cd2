// The one script of every widget. A view's `kind` says which page draws it.
import { Screen } from "./screen.js";
import { studyPage } from "./study/study.js";
import { tablePage } from "./table/table.js";
import { explorerPage } from "./explorer/tree.js";

const PAGES = { table: tablePage, study: studyPage, explorer: explorerPage };

export default {
  render({ model, el }) {
    const screen = new Screen(model, el, PAGES);
    return () => screen.remove();
  },
};
