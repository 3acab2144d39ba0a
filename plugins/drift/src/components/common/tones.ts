import type { Theme } from '@material-ui/core/styles';

export type Tone = 'success' | 'danger' | 'warning' | 'info' | 'neutral';

// The palette's status colours suit icons, but are too faint for text.
const TONES = {
  light: {
    success: { color: '#116932', backgroundColor: '#dcfce7' },
    danger: { color: '#991919', backgroundColor: '#ffe7e7' },
    warning: { color: '#853009', backgroundColor: '#ffedd5' },
    info: { color: '#173da6', backgroundColor: '#e1edfe' },
    neutral: { color: '#404040', backgroundColor: '#ededed' },
  },
  dark: {
    success: { color: '#a7f3c4', backgroundColor: '#1d4230' },
    danger: { color: '#ffc4c4', backgroundColor: '#5a2a2a' },
    warning: { color: '#ffd7a8', backgroundColor: '#54391a' },
    info: { color: '#c2dfff', backgroundColor: '#253a5e' },
    neutral: { color: '#f0f0f0', backgroundColor: '#5a5a5a' },
  },
};

/** Text and background colours for each tone, usable as style rules. */
export function toneStyles(
  theme: Theme,
): Record<Tone, { color: string; backgroundColor: string }> {
  return TONES[theme.palette.type];
}
