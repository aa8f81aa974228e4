const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 } as const;

/** Milliseconds in a duration that a schema has accepted, such as `30s`. A bare number is seconds. */
export function parseDuration(duration: string | number): number {
  if (typeof duration === 'number') return Math.ceil(duration * UNIT_MS.s);
  const unit = (duration.replace(/^[\d.]+/, '') || 's') as keyof typeof UNIT_MS;
  return Math.ceil(Number.parseFloat(duration) * UNIT_MS[unit]);
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)}ms` : `${Number((ms / 1000).toFixed(1))}s`;
}
