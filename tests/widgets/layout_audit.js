// What is wrong with the layout of a widget, as a list of sentences. See test_small_screens.py.
(root, { leastTarget, leastText, leastNumber, leastFace }) => {
  const SLACK = 1; // px, for rounding
  const TARGETS = "button, input, select, label:has([type=checkbox]), [role=slider]";
  const FLOATING = ".ft-top-menu, .ft-menu, .ft-slot.ft-option, .ft-timeline"; // opaque, over the rest
  const SCROLLS_SIDEWAYS = ".ft-columns";
  const MAY_DROP_WHOLE = ".ft-chance"; // a label for which a share has no room

  const faults = new Set();
  const style = (element) => getComputedStyle(element);
  const name = (element) => {
    const words = element.getAttribute("aria-label") ?? element.textContent;
    return `${element.classList[0] ?? element.localName} "${words.trim().slice(0, 30)}"`;
  };
  const common = (one, other) => {
    const [left, top] = [Math.max(one.left, other.left), Math.max(one.top, other.top)];
    const [right, bottom] = [Math.min(one.right, other.right), Math.min(one.bottom, other.bottom)];
    return { left, top, right, bottom, width: right - left, height: bottom - top };
  };
  const isSolid = ({ width, height }) => width > SLACK && height > SLACK;
  const elements = [...root.querySelectorAll(".ft-content *")].filter(
    (element) =>
      element.checkVisibility({ visibilityProperty: true }) &&
      !element.closest("[inert]") &&
      style(element).clipPath !== "inset(50%)", // for screen readers
  );

  /** The part of `box` that is drawn. It is a fault to lose any of it but by scrolling. */
  function drawnPart(box, element, firstFrame) {
    for (let frame = firstFrame; root.contains(frame); frame = frame.parentElement) {
      const { overflowX, overflowY } = style(frame);
      if (overflowX === "visible" && overflowY === "visible" && frame !== root) continue;
      const inside = common(box, frame.getBoundingClientRect());
      if (frame.matches(MAY_DROP_WHOLE) && !isSolid(inside)) return null;
      const losesWidth = box.width - inside.width > SLACK && !frame.matches(SCROLLS_SIDEWAYS);
      const losesHeight = box.height - inside.height > SLACK && overflowY !== "auto";
      if (losesWidth || losesHeight) faults.add(`clipped: ${name(element)}`);
      if (!isSolid(inside)) return null;
      box = inside;
    }
    return box;
  }

  /** A box for each line of an element's own text, as high as its capitals and digits are. */
  function lines(element) {
    const size = parseFloat(style(element).fontSize);
    return [...element.childNodes]
      .filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())
      .flatMap((node) => {
        const range = new Range();
        range.setStart(node, node.data.search(/\S/));
        range.setEnd(node, node.data.trimEnd().length);
        return [...range.getClientRects()];
      })
      .map(({ x, y, width, height }) => new DOMRect(x, y + height / 2 - 0.4 * size, width, 0.8 * size));
  }

  function layerOf(element) {
    const floating = element.closest(FLOATING);
    return floating && style(floating).zIndex !== "auto" ? floating : null;
  }

  function findOverlaps(kind, parts) {
    const layered = parts.map((part) => ({ ...part, layer: layerOf(part.element) }));
    layered.forEach((one, index) => {
      for (const other of layered.slice(0, index)) {
        const isNested = kind === "targets" && other.element.contains(one.element);
        if (one.layer === other.layer && !isNested && isSolid(common(one.box, other.box))) {
          faults.add(`${kind} overlap: ${name(other.element)} and ${name(one.element)}`);
        }
      }
    });
  }

  /** Only what is in the window can be hit, so this scrolls through the page and back. */
  function findCovered(parts) {
    const start = scrollY;
    const isPainted = (element) => {
      const { backgroundColor, backgroundImage } = style(element);
      return backgroundImage !== "none" || backgroundColor !== "rgba(0, 0, 0, 0)";
    };
    for (const { element, box } of parts) {
      const [x, y] = [box.left + box.width / 2, box.top + box.height / 2 + start];
      if (element.closest(".ft-dialog, .ft-timeline")) scrollTo(0, start);
      else if (y < scrollY || y >= scrollY + innerHeight) scrollTo(0, y - 10);
      const stack = document.elementsFromPoint(x, y - scrollY);
      const cover = stack.slice(0, Math.max(stack.indexOf(element), 0)).find(isPainted);
      if (cover && !element.contains(cover) && !cover.contains(element) && !layerOf(cover)) {
        faults.add(`covered: ${name(element)} by ${name(cover)}`);
      }
    }
    scrollTo(0, start);
  }

  const [texts, targets] = [[], []];
  for (const element of elements) {
    const { fontSize, overflowX } = style(element);
    const box = element.getBoundingClientRect();
    const isField = element.matches("input, select");
    const scrolls = overflowX === "auto" && element.scrollWidth > element.clientWidth + SLACK;
    if (scrolls && !isField && !element.matches(SCROLLS_SIDEWAYS)) {
      faults.add(`scrolls sideways: ${name(element)}`);
    }

    const ownLines = lines(element);
    const card = element.closest(".ft-corner, .ft-storey, .ft-chip");
    if (ownLines.length && parseFloat(fontSize) < (card ? leastNumber : leastText)) {
      faults.add(`small text: ${name(element)} is ${fontSize}`);
    }
    const holder = element.closest("button, .ft-face, .ft-seat, .ft-actions, .ft-card, .ft-side");
    for (const line of ownLines) {
      const drawn = drawnPart(line, element, element);
      if (drawn) texts.push({ element, box: drawn });
      if (!drawn || !holder || element.closest(".ft-menu")) continue;
      const inside = common(drawn, holder.getBoundingClientRect());
      if (drawn.width - inside.width > SLACK || drawn.height - inside.height > SLACK) {
        faults.add(`spills: ${name(element)} out of ${holder.classList[0]}`);
      }
    }

    if (element.matches(".ft-face") && box.width < leastFace) {
      faults.add(`small card: ${name(element)} is ${box.width.toFixed(0)} px wide`);
    }
    if (element.matches(".ft-storey") && element.closest(".ft-sky")?.getBoundingClientRect().top > box.top + SLACK) {
      faults.add(`spills: ${name(element)} out of the sky`);
    }

    const isTarget = element.matches(TARGETS) || (element.onclick && !element.matches(".ft-veil"));
    if (isTarget && !element.matches("label [type=checkbox]")) {
      const { offsetWidth: width, offsetHeight: height } = element;
      if (Math.min(width, height) < leastTarget) {
        faults.add(`small target: ${name(element)} is ${width} by ${height} px`);
      }
      const drawn = drawnPart(box, element, element.parentElement);
      if (drawn) targets.push({ element, box: drawn });
    }
  }
  findOverlaps("texts", texts);
  findOverlaps("targets", targets);
  findCovered(texts);

  const page = document.documentElement;
  if (page.scrollWidth > page.clientWidth) faults.add("scrolls sideways: the page");
  return [...faults];
};
