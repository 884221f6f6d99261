// The colours of the board. Those of the page are in style/theme.css.

type Rgb = [number, number, number];

export interface Palette {
  page: string;
  squares: [light: string, dark: string];
  wall: string;
  pipe: string;
  foreground: string;
  muted: string;
  accent: string;
  goal: string;
  attacked: string;
  /** The gradient from minimum to maximum. Its lightness is monotonic, so it works with any colour vision. */
  heat: Rgb[];
}

const LIGHT_PALETTE: Palette = {
  page: "#ffffff",
  squares: ["#f3f1ec", "#e6e3db"],
  wall: "#3a4150",
  pipe: "#c3c0b8",
  foreground: "#1f2430",
  muted: "#6b7180",
  accent: "#0b7a75",
  goal: "#2f55d4",
  attacked: "#fbd699",
  heat: [
    [254, 238, 190],
    [251, 194, 110],
    [242, 135, 84],
    [205, 72, 96],
    [135, 42, 112],
  ],
};

const DARK_PALETTE: Palette = {
  page: "#1b1e26",
  squares: ["#2b303b", "#242832"],
  wall: "#7a8394",
  pipe: "#4c5362",
  foreground: "#eceef3",
  muted: "#9aa1b1",
  accent: "#4fd6c8",
  goal: "#8fb0ff",
  attacked: "#6b3a73",
  heat: [
    [78, 46, 108],
    [144, 52, 120],
    [210, 82, 106],
    [246, 148, 94],
    [253, 226, 160],
  ],
};

export const darkSchemeQuery = matchMedia("(prefers-color-scheme: dark)");

export function getPalette(): Palette {
  return darkSchemeQuery.matches ? DARK_PALETTE : LIGHT_PALETTE;
}

/** Returns the fill colour for a `level` from 0 to 1, and a contrasting text colour. */
export function getHeatColours({ heat }: Palette, level: number): { fill: string; text: string } {
  const position = level * (heat.length - 1);
  const [low, high] = [heat[Math.floor(position)], heat[Math.ceil(position)]];
  const interpolateChannel = (channel: number): number => {
    const [from, to] = [low?.[channel] ?? 0, high?.[channel] ?? 0];
    return Math.round(from + (to - from) * (position % 1));
  };
  const [red, green, blue] = [interpolateChannel(0), interpolateChannel(1), interpolateChannel(2)];
  const isLight = 0.3 * red + 0.59 * green + 0.11 * blue > 135;
  return { fill: `rgb(${red} ${green} ${blue})`, text: isLight ? LIGHT_PALETTE.foreground : "#ffffff" };
}
