// The parts of the views in `fivetowers/_play` that the checked scripts read. A field that is None
// in Python is absent here.

export type Message = { do: string; [name: string]: unknown };
export type Card = { suit: string; value: number };
export type Words = (string | Card)[];
export type Control = { label: string; message: Message; usable?: boolean; look?: string; blurb?: string };
export type HandedText = { number: number; text: string; replaces: boolean };

export interface FutureTower {
  suit: string;
  storeys: { kind: "old" | "new" | "folded"; value: number }[];
  room: number;
  coming: number;
  is_focus: boolean;
}

export interface Holding {
  name: string;
  score: number;
  gain: number;
  room: number;
  rubble: number;
  towers: FutureTower[];
  removed: string[];
}

export interface Future {
  title: string;
  outcome: string;
  text: string;
  is_tempting: boolean;
  win: number;
  lead?: number;
  is_estimate: boolean;
  holdings: Holding[];
}

export interface Why {
  text: string;
  cards: string[];
  noted: string[];
  sentences: string[];
  futures: Future[];
  legend?: string;
  alternative?: string;
  label?: string;
  others: Why[];
}

export type Guide = { steps: Control[]; suits: string[] };

export interface Tick {
  label: string;
  seat?: number;
  grade?: string;
  shared: boolean;
  here: boolean;
  message: Message;
}

export interface Progress {
  title: string;
  summary: string;
  left_out: string[][];
  top: number;
  levels: number[];
  mistakes: string[][];
  controls: Control[];
}

export interface Shelf {
  rows: { file: string; players: string; details: string; controls: Control[] }[];
  empty: string;
  more?: Control;
}

export interface SeatView {
  seat: number;
  to_move: boolean;
  towers: { suit: string; cards: Card[] }[];
  rubble: Card[];
  score: number;
  parts: Record<string, number>;
}

export interface Board {
  seats: SeatView[];
  dealt: Card[];
  display: (Card | null)[];
}

export interface Preview {
  bids: (number | null)[];
  builder?: SeatView;
  taken?: boolean[];
}

export interface Figures {
  best: boolean;
  win?: number;
  error?: number;
  margin?: number;
  visits?: number;
}

export interface MoveRow<Cell = Figures | null> {
  move: string;
  words: Words;
  message: Message;
  preview: Preview;
  cells: Cell[];
  played?: string;
  why?: Why;
}

export interface RankingPanel {
  rows: MoveRow<Figures>[];
  effort: string;
  proven: boolean;
  controls: Control[];
  running: boolean;
  rolled_out: boolean;
}

export interface ComparisonPanel {
  rows: MoveRow[];
  specs: string[];
  efforts: string[];
  agree?: boolean;
  note: string;
  controls: Control[];
  running: boolean;
}

export interface PuzzlePanel {
  title: string;
  name: string;
  words: Words;
  question: string;
  attempt?: Words;
  reply?: string;
  solved: boolean;
  answer?: Why;
  controls: Control[];
}

/** What a panel uses of the class in screen.js. */
export interface Screen {
  specs?: string[];
  offerDeclined?: boolean;
  view: { revision: number };
  compared?: { revision: number; move?: string };
  pointed: string | null;
  usesFinger?: boolean;
  showsFigures?: boolean;
  draw(): void;
  open(panel: string | null): void;
  send(message: Message, event: Event): void;
  point(move: string | null): void;
  button(control: Control, content?: unknown): HTMLElement;
}
