// The parts of the views in `fivetowers/_play` that the checked scripts read. A field that is None
// in Python is absent here.

export type Message = { do: string; [name: string]: unknown };
export type Card = { suit: string; value: number };
export type Words = (string | Card)[];
export type Control = { label: string; message: Message; usable: boolean };

export interface SeatView {
  seat: number;
  towers: { suit: string; cards: Card[] }[];
  rubble: Card[];
  score: number;
  parts: Record<string, number>;
}

export interface Board {
  seats: SeatView[];
  dealt: Card[];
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
  why?: string;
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
  controls: Control[];
}

/** What a panel uses of the class in screen.js. */
export interface Screen {
  specs?: string[];
  send(message: Message, event: Event): void;
  point(move: string | null): void;
  button(control: Control): HTMLElement;
}
