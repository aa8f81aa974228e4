type Paint = (text: string) => string;

export type Colour = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

export interface Style extends Readonly<Record<Colour, Paint>> {
  /** The width of a terminal. A pipe has none. */
  readonly columns?: number;
}

/** Colours for a terminal, and none for a pipe or under NO_COLOR. */
export function styleFor(stream: { isTTY?: boolean; columns?: number }): Style {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const forced = FORCE_COLOR !== undefined && !['', '0', 'false'].includes(FORCE_COLOR);
  const coloured = !NO_COLOR && (forced || (stream.isTTY === true && TERM !== 'dumb'));
  const paint =
    (on: number, off: number): Paint =>
    (text) =>
      coloured ? `\u001b[${on}m${text}\u001b[${off}m` : text;
  return {
    columns: stream.columns,
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    cyan: paint(36, 39),
  };
}
